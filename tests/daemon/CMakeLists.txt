find_package(nlohmann_json CONFIG REQUIRED)

baker_add_tests(daemon SERVICES
  SOURCES
    running_daemon.cpp
    serve_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json
)
add_dependencies(daemon_tests baker)
