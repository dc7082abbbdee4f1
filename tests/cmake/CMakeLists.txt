baker_add_tests(cmake SERVICES SOURCES consumer_test.cpp package_test.cpp)
add_dependencies(cmake_tests baker baker_man_page)
