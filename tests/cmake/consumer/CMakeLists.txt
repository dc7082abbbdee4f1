# An engine's project. WAY says how it gets Shader Baker, and BAKER_SOURCE from where.
cmake_minimum_required(VERSION 3.22)
project(Engine LANGUAGES CXX)

if(WAY STREQUAL "subdirectory")
  add_subdirectory("${BAKER_SOURCE}" shader-baker)
elseif(WAY STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(ShaderBaker GIT_REPOSITORY "file://${BAKER_SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(ShaderBaker)
else()
  find_package(ShaderBaker 0.1 REQUIRED)
endif()

shaderbaker_add_shaders(shaders MANIFEST "my shaders/baker.yaml" PROFILE "$<$<CONFIG:Debug>:off>" EMBED)
shaderbaker_add_shaders(loose MANIFEST "my shaders/baker.yaml" OUTPUT_DIRECTORY "loose files" PACK COMPRESS)

add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE shaders ShaderBaker::client)
add_dependencies(engine loose)
