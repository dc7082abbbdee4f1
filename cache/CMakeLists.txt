find_package(SQLite3 REQUIRED)

add_library(baker_cache STATIC
  cache.cpp
  inspect.cpp
  location.cpp
  sqlite.cpp
  tables.cpp
)
target_link_libraries(baker_cache PUBLIC baker_support PRIVATE SQLite::SQLite3)
