# Has `clean` remove a bake's files from a folder of the user's, which may hold other files too.
#
# Only the folder's index.json knows those files, and the bake writes it after CMake has generated the clean
# target. So ShaderBaker.cmake reads it at configure time, and each build runs this file as a script, which
# has the generator's clean script read the index again when it runs. If CMake has no such script, that is skipped.

cmake_policy(VERSION 3.20)

function(_shaderbaker_files_of_index folder result)
  set(paths "")
  if(EXISTS "${folder}/index.json")
    # string(JSON) would parse the whole index again for each file.
    file(STRINGS "${folder}/index.json" lines ENCODING UTF-8 REGEX "^ +{\"index\": [0-9]+, \"file\": ")
    string(REGEX REPLACE "\"(labels|values)\": [[{][^;]*" "" lines "${lines}")
    string(REGEX MATCHALL "\"(file|reflection|pdb)\": \"[^\";]+\"" paths "${lines}")
    list(TRANSFORM paths REPLACE "^.*: \"(.*)\"$" "\\1")
    list(FILTER paths EXCLUDE REGEX "(^|/)\\.")
    list(TRANSFORM paths PREPEND "${folder}/")
  endif()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Gives the files that the folder is known to have now, and the build step that covers later ones.
function(_shaderbaker_clean_user_folder target folder files_result command_result)
  set(files "${CMAKE_CURRENT_BINARY_DIR}/${target}.clean")  # With no file at all, Ninja gets no clean script.
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs "${CMAKE_BUILD_TYPE}")
  if(is_multi_config)
    set(configs "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  foreach(config IN LISTS configs ITEMS "")
    string(REPLACE "$<CONFIG>" "${config}" config_folder "${folder}")
    _shaderbaker_files_of_index("${config_folder}" paths)
    if(paths)
      list(APPEND files "$<$<CONFIG:${config}>:${paths}>")
    endif()
  endforeach()
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/clean_additional.cmake")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/cmake_clean.cmake")
  endif()
  set(${files_result} "${files}" PARENT_SCOPE)
  set(${command_result} COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DFOLDER_CONFIG=$<CONFIG>"
    "-DCLEAN_SCRIPT=${script}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" PARENT_SCOPE)
endfunction()

function(_shaderbaker_clean folder folder_config)
  # Ninja's clean script names the configuration that is being cleaned, if there is just one.
  if(NOT CONFIG OR CONFIG STREQUAL folder_config)
    _shaderbaker_files_of_index("${folder}" paths)
    file(REMOVE "${folder}/index.json" ${paths})
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE AND EXISTS "${CLEAN_SCRIPT}")
  file(LOCK "${CLEAN_SCRIPT}.lock")  # With Ninja, all targets share one script.
  file(READ "${CLEAN_SCRIPT}" script)
  set(call "include([=[${CMAKE_CURRENT_LIST_FILE}]=])\n_shaderbaker_clean([=[${FOLDER}]=] [=[${FOLDER_CONFIG}]=])\n")
  string(FIND "${script}" "${call}" position)
  if(position EQUAL -1)
    file(WRITE "${CLEAN_SCRIPT}" "${call}${script}")
  endif()
endif()
