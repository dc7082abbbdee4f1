find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(baker_engine STATIC
  engine/axis_warnings.cpp
  engine/batch.cpp
  engine/engine.cpp
  engine/problems.cpp
  engine/project_files.cpp
  engine/results.cpp
  engine/shader_units.cpp
  engine/trace.cpp
  engine/worker_heap.cpp
  engine/workers.cpp
)
target_link_libraries(baker_engine PUBLIC baker_cache baker_compiler baker_config)
if(BAKER_SANITIZERS)
  # Sanitizers see only into their own heap.
  set_source_files_properties(engine/worker_heap.cpp PROPERTIES COMPILE_DEFINITIONS BAKER_PLAIN_HEAP)
endif()

add_library(baker_output STATIC
  output/binary_files.cpp
  output/folder.cpp
  output/index.cpp
  output/record.cpp
  output/shader_json.cpp
  output/statistics.cpp
)
target_link_libraries(baker_output PUBLIC baker_engine PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(daemon)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(baker ${cli_sources})
target_link_libraries(baker PRIVATE
  baker_client
  baker_daemon
  baker_output
  CLI11::CLI11
)
set_source_files_properties(cli/version.cpp PROPERTIES COMPILE_DEFINITIONS "BAKER_VERSION=\"${PROJECT_VERSION}\"")
