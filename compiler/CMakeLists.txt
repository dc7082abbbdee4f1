# baker-glslc links the option table without the rest of the compiler.
add_library(baker_option_table STATIC compiler_args.cpp option_table.cpp)
target_link_libraries(baker_option_table PUBLIC baker_support)

file(GLOB front_sources CONFIGURE_DEPENDS frontend/*.cpp source/*.cpp translate/*.cpp)
add_library(baker_compiler STATIC
  backend.cpp compile.cpp error_location.cpp identity.cpp job.cpp manifest_options.cpp pipeline.cpp through_spirv.cpp
  ${front_sources})
baker_uses_glslang(frontend/glslang.cpp)
target_link_libraries(baker_compiler
  PUBLIC baker_option_table baker_support
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits ${spirv_tools_library}
          ${spirv_cross_libraries})
if(spirv_cross_float_formatter)
  set_source_files_properties(translate/cross_compiler.cpp PROPERTIES COMPILE_DEFINITIONS BAKER_HAS_FLOAT_FORMATTER)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
get_target_property(spirv_include_folders SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
list(GET spirv_include_folders 0 spirv_include_folder)
set(grammar_folder ${spirv_include_folder}/spirv/unified1)
if(BAKER_SPIRV_GRAMMAR)
  set(grammar_folder ${BAKER_SPIRV_GRAMMAR})
endif()
set(tables_folder ${PROJECT_BINARY_DIR}/generated/compiler/spirv)
add_custom_command(
  OUTPUT ${tables_folder}/enums.hpp ${tables_folder}/grammar_tables.inc
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/spirv/generate_grammar.py ${grammar_folder} ${tables_folder}
  DEPENDS spirv/generate_grammar.py ${grammar_folder}/spirv.core.grammar.json
          ${grammar_folder}/extinst.glsl.std.450.grammar.json
  COMMENT "Generating the SPIR-V grammar tables")

file(GLOB_RECURSE backend_sources CONFIGURE_DEPENDS
  analysis/*.cpp glsl/*.cpp ir/*.cpp link/*.cpp lower/*.cpp optimize/*.cpp reflect/*.cpp schedule/*.cpp spirv/*.cpp)
target_sources(baker_compiler PRIVATE ${backend_sources} ${tables_folder}/enums.hpp ${tables_folder}/grammar_tables.inc)

include(identity.cmake)
if(BAKER_VALIDATE_PASSES)
  set_source_files_properties(pipeline.cpp PROPERTIES COMPILE_DEFINITIONS BAKER_VALIDATE_PASSES)
endif()
