baker_add_tests(source
  SOURCES
    glslc_test.cpp
    job_test.cpp
    preprocessor_test.cpp
    prune_test.cpp
    real_shaders_test.cpp
    ${PROJECT_SOURCE_DIR}/baker/cli/glslc_arguments.cpp
  LIBRARIES baker_engine baker_test_shaders
)
add_dependencies(source_tests baker)
