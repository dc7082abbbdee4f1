// Which files a call writes, and what goes into each.
#pragma once

#include "baker/shadermake/call.hpp"
#include "config/shadermake_config.hpp"
#include "support/artifact.hpp"

namespace baker::shadermake {

struct Output {
  Path stem;                  ///< Its path without the extensions.
  std::vector<size_t> lines;  ///< The permutations in it, as positions among the config's lines.
  bool is_blob = false;
  bool is_header = false;

  Path path(const Call& call) const;
};

/// Fails if two different permutations would have one file, or one key in a blob. The error has the line's
/// number.
std::expected<std::vector<Output>, Diagnostic> plan_outputs(const Call& call,
                                                            std::span<const config::ShaderMakeLine> lines);

/// `artifacts` are those of each line. All of the output's lines have some.
std::string content_of(const Output& output, const Call& call, std::span<const config::ShaderMakeLine> lines,
                       std::span<const std::vector<Artifact>> artifacts);

}  // namespace baker::shadermake
