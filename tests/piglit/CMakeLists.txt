baker_add_tests(piglit
  SOURCES
    piglit_test.cpp
    shader_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)

set(BAKER_PIGLIT_DIR /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit CACHE PATH "The folder with piglit's generated_tests")
set_source_files_properties(piglit_test.cpp PROPERTIES COMPILE_DEFINITIONS "BAKER_PIGLIT_DIR=\"${BAKER_PIGLIT_DIR}\"")
