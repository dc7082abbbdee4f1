find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

baker_add_tests(backends
  SOURCES
    comparison.cpp
    execution_test.cpp
    on_opengl.cpp
    on_vulkan.cpp
    partners.cpp
    translation_test.cpp
    workload.cpp
    ../random/generator.cpp
  LIBRARIES baker_compiler baker_config baker_test_shaders OpenGL::EGL OpenGL::OpenGL
)
add_dependencies(backends_tests baker)
