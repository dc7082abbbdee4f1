baker_add_tests(optimize
  SOURCES
    bisect_test.cpp
    command_test.cpp
    control_flow_test.cpp
    optimized.cpp
    schedule_test.cpp
    values_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)
