find_package(nlohmann_json CONFIG REQUIRED)

baker_add_tests(daemon SERVICES
  SOURCES
    backends_test.cpp
    events_test.cpp
    figures_test.cpp
    fixtures.cpp
    glslc_service_test.cpp
    manifest_inputs_test.cpp
    serve_test.cpp
    usage_test.cpp
  LINUX_SOURCES cpu_time_test.cpp safety_test.cpp
  LIBRARIES baker_test_daemon nlohmann_json::nlohmann_json
)
