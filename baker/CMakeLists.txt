find_package(CLI11 CONFIG REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(baker ${cli_sources})
target_link_libraries(baker PRIVATE
  baker_compiler
  CLI11::CLI11
)
set_source_files_properties(cli/version.cpp PROPERTIES COMPILE_DEFINITIONS "BAKER_VERSION=\"${PROJECT_VERSION}\"")
# Optimizing CLI11 takes far longer than all the command lines that it will parse.
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
