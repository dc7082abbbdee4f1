// glslc's command line, in both directions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/source/preprocessor.hpp"

namespace baker::cli {

/// When several are asked for, the last in this list wins.
enum class GlslcMode : uint8_t { link, compile, assemble, preprocess, list_dependencies, help, version };

struct GlslcInput {
  std::string path;            ///< "-" for standard input.
  std::optional<Stage> stage;  ///< From the `-fshader-stage` before it.
};

struct GlslcCall {
  GlslcMode mode = GlslcMode::link;
  std::vector<GlslcInput> inputs;
  std::string output;
  SourceRequest request;  ///< Without a path.
  CompileOptions options{.backend = {.optimize = Optimize::none}};
  Variant variant;
  bool write_depfile = false;
  std::string depfile;
  std::string depfile_target;
  std::string cache;
  bool no_cache = false;
  bool strict = false;
};

Result<GlslcCall> parse_glslc_arguments(std::span<const std::string> words);

/// The words after `baker glslc` that ask for this same binary, without `-o`.
std::vector<std::string> glslc_arguments(const SourceRequest& request, const CompileOptions& options,
                                         const Variant& variant);

std::string glslc_help();

}  // namespace baker::cli
