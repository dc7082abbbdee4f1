find_package(nlohmann_json CONFIG REQUIRED)

baker_add_tests(reflection
  SOURCES reflection_test.cpp
  LIBRARIES baker_engine nlohmann_json::nlohmann_json
)
