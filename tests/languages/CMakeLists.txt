baker_add_tests(languages
  SOURCES
    hlsl_test.cpp
    legalize_test.cpp
    external_test.cpp
    dxc_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
add_dependencies(languages_tests baker)

baker_add_python_test(dxc_test.py Dxc languages "dxc: with a stand-in")
baker_add_python_test(dxil_backend_test.py DxilBackend languages "dxil backend: with a stand-in for dxc")
baker_add_python_test(slangc_test.py Slangc languages "slangc: with a stand-in")
baker_add_python_test(shadermake_test.py ShaderMake languages "shadermake: with a stand-in for dxc")
baker_add_python_test(dxc_test.py RealDxc compilers "dxc: with the real one")
baker_add_python_test(dxil_backend_test.py RealDxilBackend compilers "dxil backend: with the real dxc")
baker_add_python_test(slangc_test.py RealSlangc compilers "slangc: with the real one")
baker_add_python_test(shadermake_test.py RealShaderMake compilers "shadermake: with the real dxc")

baker_add_python_test(debug_test.py Glsl languages "debug information and SPIR-V version: GLSL")
baker_add_python_test(debug_test.py Hlsl languages "debug information and SPIR-V version: HLSL through glslang")
baker_add_python_test(debug_test.py GlslangValidator languages "debug information and SPIR-V version: glslangValidator")
baker_add_python_test(debug_test.py Dxc languages "debug information and SPIR-V version: a stand-in for dxc")
baker_add_python_test(debug_test.py Slangc languages "debug information and SPIR-V version: a stand-in for slangc")
baker_add_python_test(debug_test.py RealDxc compilers "debug information and SPIR-V version: the real dxc")
baker_add_python_test(debug_test.py RealSlangc compilers "debug information and SPIR-V version: the real slangc")
