#include "baker/shadermake/outputs.hpp"

#include <map>

#include "baker/shadermake/formats.hpp"
#include "support/serialize.hpp"

namespace baker::shadermake {
namespace {

using config::ShaderMakeLine;

const char* platform_of(const Call& call) { return call.is_dxil() ? "dxil" : "spirv"; }

bool is_repetition(const ShaderMakeLine& first, ShaderMakeLine second) {
  second.number = first.number;
  return serialize(first) == serialize(second);
}

class OutputPlanner {
 public:
  OutputPlanner(const Call& call, std::span<const ShaderMakeLine> lines) : call_(call), lines_(lines) {}

  std::expected<std::vector<Output>, Diagnostic> plan() && {
    const Call::Build& build = call_.build;
    for (size_t at = 0; at < lines_.size() && !clash_; ++at) {
      const ShaderMakeLine& line = lines_[at];
      const Path stem = Path(build.out) / line.stem(build.is_flat);
      const Path own_stem = stem.string() + hash_suffix(key_of(line.defines));
      if (build.binary) add({.stem = own_stem}, at);
      if (build.header) add({.stem = own_stem, .is_header = true}, at);
      // A permutation without macros stands for its blob as it is.
      if (build.binary_blob) add({.stem = stem, .is_blob = !line.defines.empty()}, at);
      if (build.header_blob) add({.stem = stem, .is_blob = !line.defines.empty(), .is_header = true}, at);
    }
    if (clash_) return std::unexpected(*clash_);
    return std::move(outputs_);
  }

 private:
  void add(const Output& wanted, size_t at) {
    const Path path = wanted.path(call_);
    const auto [place, is_new] = positions_.try_emplace(path, outputs_.size());
    if (is_new) outputs_.push_back(wanted);
    Output& output = outputs_[place->second];
    if (output.is_blob != wanted.is_blob)
      return refuse(
          at,
          fmt::format("{} cannot be a blob, since some of its permutations have macros and some have none",
                      path));
    const auto [owner, is_first] =
        owners_.try_emplace({path, output.is_blob ? blob_key_of(lines_[at].defines) : ""}, at);
    if (is_first) return output.lines.push_back(at);
    if (!is_repetition(lines_[owner->second], lines_[at]))
      refuse(at, fmt::format("this permutation and another on line {} would have the same place in {}; tell "
                             "them apart with -s",
                             lines_[owner->second].number, path));
  }

  void refuse(size_t at, std::string message) {
    if (!clash_)
      clash_ =
          Diagnostic{.file = call_.build.config, .line = lines_[at].number, .message = std::move(message)};
  }

  const Call& call_;
  std::span<const ShaderMakeLine> lines_;
  std::vector<Output> outputs_;
  std::map<Path, size_t> positions_;                       ///< In `outputs_`.
  std::map<std::pair<Path, std::string>, size_t> owners_;  ///< The line that has a file, or a key in it.
  std::optional<Diagnostic> clash_;
};

}  // namespace

Path Output::path(const Call& call) const {
  return stem.string() + call.build.extension.value_or(fmt::format(".{}", platform_of(call))) +
         (is_header ? ".h" : "");
}

std::expected<std::vector<Output>, Diagnostic> plan_outputs(const Call& call,
                                                            std::span<const ShaderMakeLine> lines) {
  return OutputPlanner(call, lines).plan();
}

std::string content_of(const Output& output, const Call& call, std::span<const ShaderMakeLine> lines,
                       std::span<const std::vector<Artifact>> artifacts) {
  const size_t first = output.lines.front();
  std::string bytes = output.is_blob ? std::string(blob_signature) : artifacts[first].front().bytes;
  for (const size_t at : output.is_blob ? std::span(output.lines) : std::span<const size_t>())
    append_to_blob(bytes, blob_key_of(lines[at].defines), artifacts[at].front().bytes);
  if (!output.is_header) return bytes;
  return header_text(output.stem.filename(), platform_of(call),
                     output.is_blob ? "" : key_of(lines[first].defines), bytes);
}

}  // namespace baker::shadermake
