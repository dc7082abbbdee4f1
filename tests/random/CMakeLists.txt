baker_add_tests(random
  SOURCES
    execution.cpp
    generator.cpp
    random_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
