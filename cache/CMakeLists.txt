find_package(SQLite3 REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(baker_cache STATIC
  cache.cpp
  inspect.cpp
  sqlite.cpp
  tables.cpp
)
target_link_libraries(baker_cache PUBLIC baker_support PRIVATE SQLite::SQLite3 PkgConfig::zstd)
