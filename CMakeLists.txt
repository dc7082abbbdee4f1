cmake_minimum_required(VERSION 3.22)
project(ShaderBaker VERSION 0.1.0 LANGUAGES C)

include(integrations/cmake/ShaderBaker.cmake)
if(NOT PROJECT_IS_TOP_LEVEL AND (SHADERBAKER_EXECUTABLE OR CMAKE_CROSSCOMPILING))
  # The program comes from elsewhere, so none of its dependencies is needed.
  add_subdirectory(integrations/client)
  return()
endif()
enable_language(CXX)
if(MINGW)
  enable_language(RC)
endif()

option(BAKER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BAKER_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(BAKER_VALIDATE_PASSES "Validate the IR after each pass" OFF)
option(BAKER_PORTABLE_IDENTITY "Share cache entries with builds for other systems. glslang must be an unpatched release" OFF)
option(BAKER_PRECOMPILE_HEADERS "Build sooner, with precompiled standard headers" OFF)
set(BAKER_SANITIZERS "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(cmake/Settings.cmake)
include(cmake/DelayLoad.cmake)
include(cmake/Toolchain.cmake)
include(cmake/SpirvCross.cmake)

add_subdirectory(support)
add_subdirectory(config)
add_subdirectory(cache)
add_subdirectory(compiler)
add_subdirectory(integrations/client)
add_subdirectory(baker)
baker_use_bundle(baker)
find_package(OpenSSL REQUIRED)
if(OPENSSL_VERSION VERSION_GREATER_EQUAL 3 AND OPENSSL_SSL_LIBRARY MATCHES "\\.so$")
  baker_delay_load(baker openssl LIBRARIES OpenSSL::SSL OpenSSL::Crypto CALLERS baker_daemon baker_sharing)
endif()

if(PROJECT_IS_TOP_LEVEL)
  # The client stands alone, so our warnings and sanitizers are put on it from outside.
  target_link_libraries(baker_client PRIVATE baker_settings)
  target_compile_options(baker_client PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wpedantic>)

  add_subdirectory(integrations/unreal)
  add_subdirectory(examples/viewer)
  add_subdirectory(packaging)
endif()

if(BAKER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(bench)
  endif()
endif()

baker_precompile_headers(baker baker_compiler baker_config baker_cache baker_sharing baker_engine baker_output baker_daemon
  baker_shadermake)
