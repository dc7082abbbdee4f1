baker_add_tests(unreal SERVICES
  SOURCES
    conventions_test.cpp
    export_test.cpp
    plugin_test.cpp
  LIBRARIES baker_test_daemon baker_unreal
)
