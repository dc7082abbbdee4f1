find_package(nlohmann_json CONFIG REQUIRED)

baker_add_tests(engine
  SOURCES
    bake_test.cpp
    dxc_library_test.cpp
    engine_test.cpp
    front_end_test.cpp
    incremental_test.cpp
    inspect_test.cpp
    messages_test.cpp
  LIBRARIES
    baker_output
    nlohmann_json::nlohmann_json
)

add_executable(stand_in_dxc stand_in_dxc.cpp)
add_library(stand_in_dxcompiler MODULE stand_in_dxcompiler.cpp)
set_target_properties(stand_in_dxcompiler PROPERTIES PREFIX "" SUFFIX .library LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_options(stand_in_dxcompiler PRIVATE $<$<BOOL:${MINGW}>:-static>)
foreach(target stand_in_dxc stand_in_dxcompiler)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endforeach()
add_dependencies(engine_tests baker stand_in_dxc stand_in_dxcompiler)
