baker_add_tests(ir
  SOURCES
    damage_test.cpp
    module_test.cpp
    walk_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
