baker_add_tests(source
  SOURCES
    job_test.cpp
    preprocessor_test.cpp
    prune_test.cpp
    real_shaders_test.cpp
  LIBRARIES baker_engine baker_glslc baker_test_shaders
)
add_dependencies(source_tests baker)
