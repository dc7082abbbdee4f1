baker_add_tests(output
  SOURCES
    backends_test.cpp
    groups_test.cpp
    names_test.cpp
    pack_test.cpp
    usage_test.cpp
  LINUX_SOURCES header_test.cpp
  LIBRARIES baker_client baker_output
)
add_dependencies(output_tests baker)
