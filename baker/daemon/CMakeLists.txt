find_package(Boost 1.74 CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

add_subdirectory(page)

add_library(baker_daemon STATIC
  address.cpp
  address_file.cpp
  board.cpp
  check.cpp
  daemon.cpp
  deliveries.cpp
  events.cpp
  glslc_service.cpp
  guard.cpp
  guests.cpp
  http.cpp
  http_server.cpp
  live_project.cpp
  log.cpp
  lookout.cpp
  rebaker.cpp
  recorder.cpp
  routes.cpp
  seen_files.cpp
  shared_cache.cpp
  status.cpp
)
target_link_libraries(baker_daemon PUBLIC baker_engine baker_output PRIVATE baker_glslc_compile baker_page Boost::headers OpenSSL::SSL)
# Full optimization makes Asio much slower to compile, and a request's time goes to system calls.
set_source_files_properties(http_server.cpp PROPERTIES COMPILE_OPTIONS "-O1")
if(BAKER_SANITIZERS STREQUAL thread AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(http_server.cpp PROPERTIES COMPILE_OPTIONS -Wno-tsan)  # Asio has fences.
endif()
