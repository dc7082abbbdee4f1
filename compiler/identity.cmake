# Hashes everything that can change the compiler's results into generated/compiler/build_hash.inc, so that a cache
# never serves what a different compiler wrote, and nobody has a version number to remember. The hash covers:
#
# - every source file in compiler/;
# - each header in support/ that those include, directly or not, with its .cpp file;
# - the contents of the SPIR-V grammar and of glslang's libraries, wherever they are installed.
#
# With BAKER_PORTABLE_IDENTITY, environment.yml takes the place of the libraries, so that builds for different systems
# share their results. Line endings do not count, since a checkout on Windows may have others.
#
# SPIRV-Cross is hashed apart, into spirv_cross_hash.inc, since only translations depend on it.
#
# The includes are followed on every run, so there is no list to keep up to date. They are not followed into a header
# that is implemented for each operating system, such as files.hpp or process.hpp: a result is the same on every
# system, so it cannot depend on that code.

set(identity_source_pattern "\\.(cpp|hpp|inc|py)$")

if(CMAKE_SCRIPT_MODE_FILE)
  cmake_policy(VERSION 3.22)
  file(GLOB_RECURSE pending RELATIVE ${ROOT} ${ROOT}/compiler/*)
  list(FILTER pending INCLUDE REGEX ${identity_source_pattern})
  set(sources)
  while(pending)
    list(POP_FRONT pending source)
    if(source IN_LIST sources OR NOT EXISTS ${ROOT}/${source})
      continue()
    endif()
    list(APPEND sources ${source})
    file(STRINGS ${ROOT}/${source} includes REGEX "^ *# *include *[\"<]support/")
    list(TRANSFORM includes REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1")
    foreach(header IN LISTS includes)
      cmake_path(GET header STEM name)
      cmake_path(REPLACE_EXTENSION header .cpp OUTPUT_VARIABLE implementation)
      if(NOT EXISTS ${ROOT}/support/posix/${name}.cpp)
        list(APPEND pending ${header} ${implementation})
      endif()
    endforeach()
  endwhile()

  list(SORT sources)
  list(TRANSFORM sources PREPEND ${ROOT}/)
  foreach(input IN LISTS sources TOOLCHAIN_FILES)
    if(input MATCHES "${identity_source_pattern}|\\.(json|yml)$")
      file(READ ${input} text)  # It drops carriage returns.
      string(SHA256 hash "${text}")
    else()
      file(SHA256 ${input} hash)
    endif()
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash ${hashes})
  file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"${hash}\"\n")  # Leaves an unchanged file alone.

  set(hashes)
  foreach(input IN LISTS SPIRV_CROSS_FILES)
    file(SHA256 ${input} hash)
    string(APPEND hashes ${hash})
  endforeach()
  if(SPIRV_CROSS_OUTPUT)
    file(CONFIGURE OUTPUT ${SPIRV_CROSS_OUTPUT} CONTENT "\"${hashes}\"\n")
  endif()
  return()
endif()

file(GLOB_RECURSE identity_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/* ${PROJECT_SOURCE_DIR}/support/*)
list(FILTER identity_sources INCLUDE REGEX ${identity_source_pattern})

set(toolchain_files ${grammar_folder}/spirv.core.grammar.json ${grammar_folder}/extinst.glsl.std.450.grammar.json)
if(BAKER_PORTABLE_IDENTITY)
  list(APPEND toolchain_files ${PROJECT_SOURCE_DIR}/environment.yml)
else()
  # A distribution can patch a library and leave its version alone.
  foreach(library glslang::glslang glslang::MachineIndependent glslang::SPIRV)
    if(TARGET ${library})
      list(APPEND toolchain_files $<TARGET_FILE:${library}>)
    endif()
  endforeach()
endif()
set_source_files_properties(identity.cpp PROPERTIES
  COMPILE_DEFINITIONS BAKER_PORTABLE_IDENTITY=$<IF:$<BOOL:${BAKER_PORTABLE_IDENTITY}>,true,false>)

set(build_hash_file ${PROJECT_BINARY_DIR}/generated/compiler/build_hash.inc)
set(spirv_cross_hash_file ${PROJECT_BINARY_DIR}/generated/compiler/spirv_cross_hash.inc)
add_custom_command(
  OUTPUT ${build_hash_file} ${spirv_cross_hash_file}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DTOOLCHAIN_FILES=${toolchain_files}"
          "-DSPIRV_CROSS_FILES=${spirv_cross_identity_files}" -DSPIRV_CROSS_OUTPUT=${spirv_cross_hash_file}
          -DOUTPUT=${build_hash_file} -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${identity_sources} ${toolchain_files} ${spirv_cross_identity_files} ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Hashing the compiler's sources"
  VERBATIM)
target_sources(baker_compiler PRIVATE ${build_hash_file} ${spirv_cross_hash_file})
