find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# baker-glslc links these without the rest of the engine.
set(light_sources engine/dependencies.cpp output/write_guard.cpp)
list(TRANSFORM light_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(baker_files STATIC ${light_sources})
target_link_libraries(baker_files PUBLIC baker_cache)

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp)
list(REMOVE_ITEM engine_sources ${light_sources})
add_library(baker_engine STATIC ${engine_sources})
target_link_libraries(baker_engine PUBLIC baker_compiler baker_config baker_files baker_sharing)
if(BAKER_SANITIZERS)
  # Sanitizers see only into their own heap.
  set_source_files_properties(engine/worker_heap.cpp PROPERTIES COMPILE_DEFINITIONS BAKER_PLAIN_HEAP)
endif()

file(GLOB output_sources CONFIGURE_DEPENDS output/*.cpp)
list(REMOVE_ITEM output_sources ${light_sources})
add_library(baker_output STATIC ${output_sources})
target_link_libraries(baker_output PUBLIC baker_engine PRIVATE baker_client nlohmann_json::nlohmann_json)

# It uses the compiler's headers and option table, but none of its other code.
add_library(baker_glslc STATIC
  glslc/ask_daemon.cpp
  glslc/call.cpp
  glslc/command_line.cpp
  glslc/direct_mode.cpp
  glslc/outputs.cpp
  glslc/reproduce.cpp
)
target_link_libraries(baker_glslc PUBLIC baker_config baker_files baker_option_table)

add_library(baker_glslc_compile STATIC glslc/compile.cpp)
target_link_libraries(baker_glslc_compile PUBLIC baker_engine baker_glslc)

add_executable(baker-glslc glslc/main.cpp)
target_link_libraries(baker-glslc PRIVATE baker_glslc)
target_link_options(baker-glslc PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

add_library(baker_shadermake STATIC
  shadermake/build.cpp shadermake/call.cpp shadermake/formats.cpp shadermake/outputs.cpp shadermake/project.cpp)
target_link_libraries(baker_shadermake PUBLIC baker_output)

add_executable(baker-shadermake shadermake/main.cpp)
target_link_libraries(baker-shadermake PRIVATE baker_support)

add_library(baker_farm STATIC farm/farm.cpp farm/queue_deadline.cpp farm/slurm.cpp farm/staging.cpp farm/task.cpp)
target_link_libraries(baker_farm PUBLIC baker_engine)

add_subdirectory(daemon)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(baker ${cli_sources})
target_link_libraries(baker PRIVATE
  baker_client
  baker_daemon
  baker_farm
  baker_glslc_compile
  baker_output
  baker_shadermake
  CLI11::CLI11
)
add_dependencies(baker baker-glslc baker-shadermake)
add_executable(ShaderBaker::baker ALIAS baker)
add_executable(ShaderBaker::baker-glslc ALIAS baker-glslc)
add_executable(ShaderBaker::baker-shadermake ALIAS baker-shadermake)
set_source_files_properties(cli/version.cpp PROPERTIES COMPILE_DEFINITIONS "BAKER_VERSION=\"${PROJECT_VERSION}\"")
