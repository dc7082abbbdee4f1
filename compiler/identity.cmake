# Hashes everything that our compiler is built from into generated/compiler/build_hash.inc, so that a cache
# never serves what another build wrote, and nobody has a version number to remember.

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(input IN LISTS INPUTS)
    file(SHA256 ${input} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash ${hashes})
  file(WRITE ${OUTPUT} "\"${hash}\"\n")
  return()
endif()

file(GLOB_RECURSE identity_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/* ${PROJECT_SOURCE_DIR}/support/*)
list(FILTER identity_inputs INCLUDE REGEX "\\.(cpp|hpp|inc|py)$")
list(APPEND identity_inputs ${grammar_folder}/spirv.core.grammar.json ${grammar_folder}/extinst.glsl.std.450.grammar.json)

# A distribution can patch a library and leave its version alone.
foreach(library glslang::glslang glslang::MachineIndependent glslang::SPIRV)
  if(TARGET ${library})
    list(APPEND identity_inputs $<TARGET_FILE:${library}>)
  endif()
endforeach()

set(build_hash_file ${PROJECT_BINARY_DIR}/generated/compiler/build_hash.inc)
add_custom_command(
  OUTPUT ${build_hash_file}
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${identity_inputs}" -DOUTPUT=${build_hash_file} -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${identity_inputs} ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Hashing the compiler's sources"
  VERBATIM)
target_sources(baker_compiler PRIVATE ${build_hash_file})
