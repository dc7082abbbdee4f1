find_package(nlohmann_json CONFIG REQUIRED)

baker_add_tests(config
  SOURCES
    backends_test.cpp
    commands_test.cpp
    includes_test.cpp
    manifest_test.cpp
    options_test.cpp
    permutations_test.cpp
    profiles_test.cpp
    schema_test.cpp
    sources_test.cpp
  LIBRARIES baker_compiler baker_config nlohmann_json::nlohmann_json
)
add_dependencies(config_tests baker)
