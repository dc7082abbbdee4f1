baker_add_tests(lower
  SOURCES
    arithmetic_test.cpp
    int64_test.cpp
    shaders_test.cpp
    trial.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
