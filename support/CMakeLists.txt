find_package(fmt CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(baker_support STATIC
  diagnostic.cpp
  files.cpp
  hash.cpp
  system.cpp
)
target_link_libraries(baker_support PUBLIC baker_settings fmt::fmt Threads::Threads PRIVATE PkgConfig::xxhash)
