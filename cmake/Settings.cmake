# Compiler settings shared by every target of the project.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # For a glslang outside the system's folders.

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, checkouts in different folders share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
endif()

add_library(baker_settings INTERFACE)
target_include_directories(baker_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_options(baker_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  -ffp-contract=off  # Folded constants must not depend on whether the host has FMA.
  $<$<BOOL:${BAKER_WARNINGS_AS_ERRORS}>:-Werror>)
if(NOT PROJECT_IS_TOP_LEVEL OR NOT CMAKE_BUILD_TYPE)
  target_compile_options(baker_settings INTERFACE -O2)  # An engine's debug build still wants a quick baker.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(baker_settings INTERFACE -Wno-restrict)  # GCC bug 105329, in std::string.
endif()
if(BAKER_SANITIZERS)
  target_compile_options(baker_settings INTERFACE -fsanitize=${BAKER_SANITIZERS} -fno-sanitize-recover=all)
  target_link_options(baker_settings INTERFACE -fsanitize=${BAKER_SANITIZERS})
endif()

# glslang is built without RTTI, which UBSan's check of object types needs.
function(baker_uses_glslang)
  if(BAKER_SANITIZERS)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
