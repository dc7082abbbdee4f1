baker_add_tests(viewer SERVICES
  SOURCES
    viewer_test.cpp
  LIBRARIES baker_test_daemon
)
if(TARGET baker-viewer)
  add_dependencies(viewer_tests baker-viewer)
  target_compile_definitions(viewer_tests PRIVATE BAKER_HAS_VIEWER)
  target_include_directories(viewer_tests SYSTEM PRIVATE ${STB_INCLUDE_DIR})
endif()
