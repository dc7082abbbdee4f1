baker_add_tests(output
  SOURCES
    backends_test.cpp
    groups_test.cpp
    names_test.cpp
    pack_test.cpp
    usage_test.cpp
  LINUX_SOURCES header_test.cpp structs_test.cpp
  LIBRARIES baker_client baker_output $<TARGET_NAME_IF_EXISTS:baker_test_shaders>
)
add_dependencies(output_tests baker)
