baker_add_tests(formats SOURCES formats_test.cpp LIBRARIES baker_client baker_sharing)
add_dependencies(formats_tests baker)
