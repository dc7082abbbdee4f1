baker_add_tests(random
  SOURCES
    generator.cpp
    random_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
