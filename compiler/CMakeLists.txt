# Debian's glslang package finds neither of these by itself.
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)

add_library(baker_compiler STATIC
  backend.cpp
)
target_link_libraries(baker_compiler
  PUBLIC baker_support
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
