baker_add_tests(optimize
  SOURCES
    bisect_test.cpp
    command_test.cpp
    control_flow_test.cpp
    invariance_test.cpp
    loops_test.cpp
    optimized.cpp
    producers_test.cpp
    ranges_test.cpp
    schedule_test.cpp
    values_test.cpp
  LIBRARIES baker_compiler baker_test_shaders
)

get_target_property(folders SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
list(GET folders 0 folder)
file(STRINGS ${folder}/spirv/unified1/spirv.h untyped_pointers REGEX OpTypeUntypedPointerKHR)
if(untyped_pointers)
  set_source_files_properties(producers_test.cpp PROPERTIES COMPILE_DEFINITIONS BAKER_HAS_UNTYPED_POINTERS)
endif()
