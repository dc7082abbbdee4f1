find_package(Boost 1.74 CONFIG REQUIRED)

add_library(baker_daemon STATIC
  address_file.cpp
  http_server.cpp
  live_project.cpp
  rebaker.cpp
  routes.cpp
)
target_link_libraries(baker_daemon PUBLIC baker_engine baker_output PRIVATE Boost::headers)
# Full optimization makes Beast much slower to compile, and requests wait for the compiler, not for it.
set_source_files_properties(http_server.cpp PROPERTIES COMPILE_OPTIONS "-O1")
