add_library(baker_test_main STATIC main.cpp scratch.cpp)
target_link_libraries(baker_test_main PUBLIC baker_support Catch2::Catch2)
# Only this file knows where the checkout is, so the other objects are the same in any folder.
set_source_files_properties(scratch.cpp PROPERTIES COMPILE_DEFINITIONS
  "BAKER_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BAKER_PROGRAM_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")
