baker_add_tests(link
  SOURCES
    drawing_test.cpp
    link_test.cpp
    ../backends/on_vulkan.cpp
    ../backends/workload.cpp
  LIBRARIES baker_compiler baker_config baker_test_shaders
)
add_dependencies(link_tests baker)
