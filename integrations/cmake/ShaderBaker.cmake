# shaderbaker_add_shaders, as docs/installing.md describes it. find_package and add_subdirectory both include this.

include("${CMAKE_CURRENT_LIST_DIR}/ShaderBakerClean.cmake")

set(SHADERBAKER_EXECUTABLE "" CACHE FILEPATH "A baker that runs on this machine, in place of the one that comes along")

function(shaderbaker_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;PACK;PACK_PER_BACKEND;COMPRESS;REFLECTION;STRUCTS"
    "MANIFEST;OUTPUT_DIRECTORY" "PROFILE;DEFINES;USAGE;BACKENDS;OPTIONS")
  if(NOT arg_MANIFEST OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: shaderbaker_add_shaders(<target> MANIFEST <file> [PROFILE <name>...] "
      "[DEFINES <name[=value]>...] [USAGE <file>...] [BACKENDS <name>...] [OUTPUT_DIRECTORY <dir>] [EMBED] "
      "[PACK | PACK_PER_BACKEND] [COMPRESS] [REFLECTION] [STRUCTS] [OPTIONS <flag>...])")
  endif()
  if(arg_PACK_PER_BACKEND AND (arg_PACK OR NOT DEFINED arg_BACKENDS))
    message(FATAL_ERROR "PACK_PER_BACKEND takes the place of PACK, and needs BACKENDS")
  endif()
  if(SHADERBAKER_EXECUTABLE)
    set(baker "${SHADERBAKER_EXECUTABLE}")
  elseif(TARGET ShaderBaker::baker)
    set(baker "$<TARGET_FILE:ShaderBaker::baker>")
  else()
    message(FATAL_ERROR "When cross-compiling, set SHADERBAKER_EXECUTABLE to a baker that runs on this machine")
  endif()
  get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")

  # Configurations may differ in their profile, and may be built at the same time.
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(per_config "")
  if(is_multi_config)
    set(per_config "/$<CONFIG>")
  endif()
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}.generated${per_config}")
  if(NOT arg_OUTPUT_DIRECTORY)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}.baked${per_config}")
  elseif(arg_OUTPUT_DIRECTORY MATCHES "\\$<")
    set(output "${arg_OUTPUT_DIRECTORY}")
  else()
    get_filename_component(output "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    string(APPEND output "${per_config}")
  endif()

  string(MAKE_C_IDENTIFIER "${target}" name)
  set(products "${generated}/${target}.h" "${generated}/${target}.hpp")
  set(flags --namespace ${name} --header "${generated}/${target}.h" --header "${generated}/${target}.hpp")
  if(arg_STRUCTS)
    foreach(extension h hpp)
      list(APPEND products "${generated}/${target}_structs.${extension}")
      list(APPEND flags --structs "${generated}/${target}_structs.${extension}")
    endforeach()
  endif()
  # A generator expression may give nothing. As a truth value, a profile named "off" would be none.
  foreach(profile IN LISTS arg_PROFILE)
    list(APPEND flags "$<$<NOT:$<STREQUAL:${profile},>>:--profile=${profile}>")
  endforeach()
  set(defines "")
  foreach(macro IN LISTS arg_DEFINES)
    string(APPEND defines "${macro};")
  endforeach()
  if(DEFINED arg_DEFINES)
    # They pass through a property, since a generator expression may give a list and a value may hold a comma.
    set(macros "$<FILTER:$<GENEX_EVAL:$<TARGET_PROPERTY:${target}_bake,SHADERBAKER_DEFINES>>,INCLUDE,.>")
    list(APPEND flags "$<$<NOT:$<STREQUAL:${macros},>>:--define=$<JOIN:${macros},$<SEMICOLON>--define=>>")
  endif()
  foreach(record IN LISTS arg_USAGE)
    get_filename_component(record "${record}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
    list(APPEND flags "--usage=${record}")
  endforeach()
  foreach(switch COMPRESS REFLECTION)
    string(TOLOWER "--${switch}" flag)
    if(arg_${switch})
      list(APPEND flags ${flag})
    endif()
  endforeach()
  foreach(backend IN LISTS arg_BACKENDS)
    list(APPEND flags "--backend=${backend}")
    if(arg_PACK_PER_BACKEND)
      list(APPEND products "${output}/${target}.${backend}.pack")
    endif()
  endforeach()
  if(arg_PACK_PER_BACKEND)
    list(APPEND flags --pack "${output}/${target}.{backend}.pack")
  endif()
  if(arg_PACK)
    list(APPEND flags --pack "${output}/${target}.pack")
    list(APPEND products "${output}/${target}.pack")
  endif()
  if(arg_EMBED)
    set(source "${generated}/${target}_pack.cpp")
    if(CMAKE_C_COMPILER_LOADED)
      set(source "${generated}/${target}_pack.c")
    endif()
    list(APPEND flags --embed "${source}")
    list(APPEND products "${source}")
  endif()

  # The default folder is ours alone, so `clean` removes it whole.
  set(to_clean "${output}")
  set(register_clean "")
  if(arg_OUTPUT_DIRECTORY)
    _shaderbaker_clean_user_folder(${target}_bake "${output}" to_clean register_clean)
  endif()

  # It runs in every build, which takes milliseconds. A depfile could not tell of a new file that shadows an
  # include or matches a glob, nor of one that was saved during the bake.
  add_custom_target(${target}_bake ALL
    ${register_clean}
    COMMAND "${baker}" bake -m "${manifest}" -o "${output}" ${flags} ${arg_OPTIONS}
    BYPRODUCTS ${products} "${output}/index.json"
    COMMENT "Baking ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set_target_properties(${target}_bake PROPERTIES ADDITIONAL_CLEAN_FILES "${to_clean}" SHADERBAKER_DEFINES "${defines}")

  if(arg_EMBED)
    add_library(${target} STATIC "${source}")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    add_library(${target} INTERFACE "${manifest}")  # With a source, it can be built by name.
  endif()
  add_dependencies(${target} ${target}_bake)
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${generated}>")
  set_target_properties(${target} PROPERTIES SHADERBAKER_OUTPUT_DIRECTORY "${output}")
endfunction()
