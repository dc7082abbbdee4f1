// ShaderMake's command line.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace baker::shadermake {

/// The members have the meanings that `help_text` gives. Only `build` and `compile` decide the outputs.
struct Call {
  struct Build {
    std::string platform;
    std::string config;
    std::string out;
    std::string compiler;
    bool binary = false;
    bool header = false;
    bool binary_blob = false;
    bool header_blob = false;
    std::vector<std::string> include_dirs;
    std::vector<std::string> defines;
    std::string source_dir;
    bool ignores_config_dir = false;
    std::optional<std::string> extension;
    bool is_flat = false;
  };

  struct Compile {
    std::string shader_model = "6_5";
    std::optional<uint32_t> optimization;
    std::vector<std::string> options;
    bool warnings_are_errors = false;
    bool all_resources_bound = false;
    bool pdb = false;
    bool embeds_pdb = false;
    bool strips_reflection = false;
    bool row_major = false;
    bool hlsl_2021 = false;
    bool slang = false;
    bool slang_hlsl = false;
    std::string vulkan_version = "1.3";
    std::string memory_layout;
    std::vector<std::string> spirv_extensions{"SPV_EXT_descriptor_indexing", "KHR"};
    std::optional<uint32_t> s_shift = 100;
    std::optional<uint32_t> t_shift = 200;
    std::optional<uint32_t> b_shift = 300;
    std::optional<uint32_t> u_shift = 400;
    bool has_no_shifts = false;
  };

  Build build;
  Compile compile;
  std::string project;
  std::string cache;
  std::optional<uint32_t> jobs;
  bool no_cache = false;
  bool force = false;
  bool serial = false;
  bool colorize = false;
  bool json = false;
  bool help = false;

  bool is_dxil() const { return build.platform == "DXIL"; }
};

Result<Call> parse_call(std::span<const std::string> words);

std::string help_text();

}  // namespace baker::shadermake
