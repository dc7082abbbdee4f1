# Measuring programs. They use the tests' harness.
add_executable(radv-statistics radv/interface.cpp radv/main.cpp)
target_link_libraries(radv-statistics PRIVATE baker_support baker_test_shaders spirv-cross-core)
target_compile_options(radv-statistics PRIVATE -O0)
