# The plugin's engine-free half. In a game, UnrealBuildTool compiles these same files: see install.py.
add_library(baker_unreal STATIC
  core/define_probe.cpp
  core/generated_includes.cpp
  core/manifest.cpp
  core/paths.cpp
  core/session.cpp
  core/uniform_buffers.cpp
  core/verdict.cpp
)
target_include_directories(baker_unreal PUBLIC core)
target_link_libraries(baker_unreal PUBLIC baker_client Threads::Threads PRIVATE baker_settings)
# As Unreal compiles a module.
set_target_properties(baker_unreal PROPERTIES CXX_STANDARD 17)
if(MSVC)
  return()
endif()
target_compile_options(baker_unreal PRIVATE -fno-exceptions)
if(NOT BAKER_SANITIZERS)  # UBSan needs RTTI.
  target_compile_options(baker_unreal PRIVATE -fno-rtti)
endif()
