find_package(yaml-cpp CONFIG REQUIRED)

add_library(baker_config STATIC
  directives.cpp
  glob.cpp
  manifest.cpp
  manifest_files.cpp
  output_pattern.cpp
  permutations.cpp
  project.cpp
  read_axes.cpp
  read_backends.cpp
  read_filters.cpp
  read_groups.cpp
  read_options.cpp
  read_profiles.cpp
  read_shaders.cpp
  read_sources.cpp
  read_stages.cpp
  read_usage.cpp
  reader.cpp
  relate_stages.cpp
  rule.cpp
  rule_parser.cpp
  search.cpp
  settings.cpp
  shadermake_config.cpp
  shadermake_starter.cpp
  shadermake_syntax.cpp
  sources.cpp
  stage_aliases.cpp
  starter.cpp
  usage.cpp
  words.cpp
  yaml_tree.cpp
)
# yaml-cpp 0.8 put its target in a namespace.
target_link_libraries(baker_config PUBLIC baker_support
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
