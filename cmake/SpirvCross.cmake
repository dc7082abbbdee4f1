# Finds SPIRV-Cross: in BAKER_SPIRV_CROSS if that is set, and otherwise wherever CMake looks.

set(BAKER_SPIRV_CROSS "" CACHE PATH "A prefix with SPIRV-Cross, such as packaging/build_spirv_cross.sh makes")

set(spirv_cross_libraries "")
foreach(part core glsl hlsl msl)
  if(BAKER_SPIRV_CROSS OR BAKER_PREVIOUS_SPIRV_CROSS)
    unset(spirv_cross_${part}_DIR CACHE)  # It may name the other one.
  endif()
  if(BAKER_SPIRV_CROSS)
    find_package(spirv_cross_${part} CONFIG REQUIRED PATHS ${BAKER_SPIRV_CROSS} NO_DEFAULT_PATH)
  else()
    find_package(spirv_cross_${part} CONFIG REQUIRED)
  endif()
  list(PREPEND spirv_cross_libraries spirv-cross-${part})
endforeach()
set(BAKER_PREVIOUS_SPIRV_CROSS "${BAKER_SPIRV_CROSS}" CACHE INTERNAL "BAKER_SPIRV_CROSS when this folder was last configured")

# The library has no version number. Its sources stand for it in cache keys where their hash is known, and otherwise
# its archives do.
get_target_property(spirv_cross_headers spirv-cross-core INTERFACE_INCLUDE_DIRECTORIES)
list(GET spirv_cross_headers 0 spirv_cross_headers)
cmake_path(SET spirv_cross_identity_files NORMALIZE ${spirv_cross_headers}/../../share/spirv-cross-sources.sha256)
if(NOT EXISTS ${spirv_cross_identity_files})
  list(TRANSFORM spirv_cross_libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE spirv_cross_identity_files)
endif()

# Debian 12's is too old to let its caller print floats.
file(STRINGS ${spirv_cross_headers}/spirv_common.hpp spirv_cross_float_formatter REGEX "class FloatFormatter")
