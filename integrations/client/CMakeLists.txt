# Stands alone: copy this folder, or give it to add_subdirectory, and link ShaderBaker::client.
cmake_minimum_required(VERSION 3.16)
project(ShaderBakerClient LANGUAGES C)

find_package(Threads REQUIRED)

add_library(baker_client STATIC
  src/address_files.c
  src/check.c
  src/client.c
  src/discovery.c
  src/fetch.c
  src/fetcher.c
  src/http.c
  src/json.c
  src/link_sets.c
  src/listener.c
  src/mapped_file.c
  src/objects.c
  src/pack.c
  src/pack_format.c
  src/pack_tables.c
  src/sockets.c
  src/spirv_decoder.c
  src/text.c
  src/threads.c
  src/watch.c
  src/watcher.c
  src/windows_paths.c
)
add_library(ShaderBaker::client ALIAS baker_client)
target_include_directories(baker_client PUBLIC include)
target_link_libraries(baker_client PRIVATE Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32>)
# An editor's plug-in is a shared library.
set_target_properties(baker_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)

option(BAKER_CLIENT_ZSTD "Read compressed packs, if zstd is found" ON)
if(BAKER_CLIENT_ZSTD)
  find_path(BAKER_ZSTD_INCLUDE_DIR zstd.h)
  find_library(BAKER_ZSTD_LIBRARY NAMES zstd zstd_static)
  if(BAKER_ZSTD_INCLUDE_DIR AND BAKER_ZSTD_LIBRARY)
    target_compile_definitions(baker_client PRIVATE BAKER_CLIENT_ZSTD)
    target_include_directories(baker_client SYSTEM PRIVATE ${BAKER_ZSTD_INCLUDE_DIR})
    target_link_libraries(baker_client PRIVATE ${BAKER_ZSTD_LIBRARY})
  endif()
endif()
