find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(baker_support STATIC
  descriptor.cpp
  diagnostic.cpp
  file_stamp.cpp
  files.cpp
  fork_server.cpp
  hash.cpp
  json_text.cpp
  parallel.cpp
  secrets.cpp
  system.cpp
  watcher.cpp
)
target_link_libraries(baker_support
  PUBLIC baker_settings fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash)
