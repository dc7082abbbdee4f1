baker_add_tests(client SERVICES
  SOURCES
    client_test.cpp
    get_test.cpp
    portability_test.cpp
  LIBRARIES baker_client baker_test_daemon
)
