#include "tests/backends/comparison.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <regex>
#include <set>

#include "compiler/option_table.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "compiler/translate/formats.hpp"
#include "config/manifest.hpp"
#include "config/permutations.hpp"
#include "support/files.hpp"
#include "tests/backends/partners.hpp"

namespace baker::test {
namespace {

constexpr float tolerance = 2e-3f;  // Relative, and absolute below 1.
/// Two rasterizers may disagree on an edge, and rounding may send a few pixels down another branch.
constexpr double stray_share = 0.02;
constexpr uint64_t max_seeds = 4;

bool are_close(uint32_t one, uint32_t other) {
  const auto [left, right] = std::pair(std::bit_cast<float>(one), std::bit_cast<float>(other));
  // Small integers look like denormals.
  if (one == other || (one < 1 << 23 && other < 1 << 23 && one != 0 && other != 0)) return one == other;
  if (one == 0 || other == 0)
    return std::fpclassify(left + right) != FP_SUBNORMAL && std::abs(left + right) <= tolerance;
  return std::abs(left - right) <= tolerance * std::max(1.f, std::abs(left));
}

bool are_close_bytes(uint32_t one, uint32_t other) {
  for (int shift = 0; shift < 32; shift += 8) {
    if (std::abs(static_cast<int>(one >> shift & 0xFF) - static_cast<int>(other >> shift & 0xFF)) > 1)
      return false;
  }
  return true;
}

/// What the SPIR-V gives, and which of those words the shaders have defined.
class Reference {
 public:
  Reference(const Pipeline& pipeline, uint64_t seed)
      : workload(pipeline, seed), results_(run_on_vulkan(pipeline, workload)) {
    for (uint32_t at = 0; at < workload.color_targets; ++at)
      parts_.push_back({Words(results_[at].size(), std::bit_cast<uint32_t>(background)),
                        channels_of(pipeline[1].reflection, at)});
    for (const auto& [place, input] : workload.inputs) {
      for (const Words& words : input.is_written() ? input.elements : std::vector<Words>())
        parts_.push_back({words, 4, input.is_rgba8()});
    }
    for_each_defined(
        [&](size_t part, size_t at) { written_ += results_[part][at] != parts_[part].before[at] ? 1 : 0; });
  }

  bool is_blank() const { return written_ < (workload.color_targets != 0 ? 100 : 1); }

  /// Empty if they agree.
  std::string difference_from(const Results& other) const {
    size_t differing = 0;
    std::string example;
    for_each_defined([&](size_t part, size_t at) {
      const uint32_t right = results_[part][at];
      const uint32_t found = other.at(part).at(at);
      if ((parts_[part].is_rgba8 ? are_close_bytes : are_close)(right, found)) return;
      if (differing++ == 0)
        example = fmt::format("word {} of result {} is {}, not {}", at, part, std::bit_cast<float>(found),
                              std::bit_cast<float>(right));
    });
    const double allowed = workload.color_targets != 0 ? stray_share * static_cast<double>(written_) : 0;
    return static_cast<double>(differing) <= allowed
               ? ""
               : fmt::format("{} of {} words differ; {}", differing, written_, example);
  }

  const Workload workload;

 private:
  struct Part {
    Words before;
    uint32_t channels = 4;
    bool is_rgba8 = false;
  };

  static uint32_t channels_of(const Reflection& fragment, uint32_t target) {
    for (const Reflection::Field& each : fragment.outputs) {
      if (!each.unused && target - each.location.value() < element_count(each))
        return TypeShape(each.type).rows;
    }
    return 0;
  }

  /// A NaN or an infinity comes from an operation whose result each API leaves open.
  void for_each_defined(const std::function<void(size_t part, size_t at)>& visit) const {
    for (size_t part = 0; part < parts_.size(); ++part) {
      for (size_t at = 0; at < results_[part].size(); ++at) {
        const bool is_number =
            parts_[part].is_rgba8 || std::isfinite(std::bit_cast<float>(results_[part][at]));
        if (at % 4 < parts_[part].channels && is_number) visit(part, at);
      }
    }
  }

  const Results results_;
  std::vector<Part> parts_;
  size_t written_ = 0;
};

/// Empty if the arguments of the entry point have exactly the slots that the reflection gives.
std::string difference_in_metal_slots(const BakedStage& stage) {
  const Reflection::Native& native = stage.reflection.native.value();
  const size_t start = stage.code.find(' ' + native.entry + '(');
  if (start == std::string::npos) return "there is no function " + native.entry;
  const std::string line = stage.code.substr(start, stage.code.find('\n', start) - start);
  static const std::regex argument(R"((\w+) \[\[(buffer|texture|sampler)\((\d+)\))");
  std::set<std::string> declared;
  std::set<std::string> reflected;
  for (std::sregex_iterator each(line.begin(), line.end(), argument); each != std::sregex_iterator(); ++each)
    declared.insert(each->format("$1 $2 $3"));
  for (const Reflection::NativeBinding& each : native.bindings) {
    // An array of buffers is an argument for each, and aliases are views of one argument.
    const auto is_alias = [&](const auto& other) { return &other != &each && other.overlaps(each); };
    const bool is_split =
        each.kind == "buffer" && !declared.contains(fmt::format("{} buffer {}", each.name, *each.slot));
    for (uint32_t at = 0; at < (is_split ? each.count : 1); ++at) {
      const std::string name =
          std::ranges::any_of(native.bindings, is_alias)
              ? fmt::format("spvBufferAliasSet0Binding{}",
                            std::ranges::find_if(native.bindings,
                                                 [&](const auto& other) { return other.overlaps(each); }) -
                                native.bindings.begin())
          : is_split ? fmt::format("{}_{}", each.name, at)
                     : each.name;
      reflected.insert(fmt::format("{} {} {}", name, each.kind, *each.slot + at));
    }
  }
  return declared == reflected ? "" : "the reflection does not match" + line;
}

class ProjectComparison {
 public:
  ProjectComparison(const std::string& manifest, std::string folder, size_t samples)
      : project_(config::load_manifest(manifest, {.options = manifest_options()}).project.value()),
        folder_(std::move(folder)) {
    const std::string& spirv = project_.find_backend("").value()->name;
    std::mt19937_64 random(1);
    const auto sample_of = [&](const config::Shader& shader) {
      std::vector<config::Permutation> chosen;
      std::ranges::sample(config::enumerate(shader).value(), std::back_inserter(chosen),
                          static_cast<ptrdiff_t>(samples), random);
      return chosen;
    };
    for (const config::Shader& shader : project_.shaders) {
      for (const config::Permutation& each :
           shader.backend == spirv ? sample_of(shader) : std::vector<config::Permutation>())
        compare({{&shader, each.index}});
      if (project_.find_backend(shader.backend.empty() ? spirv : shader.backend).value()->format ==
          msl_format)
        check_metal(shader);
    }
    for (const config::Group& group : project_.groups) {
      const config::Shader& first = project_.shaders[group.stages.front()];
      const config::Shader& last = project_.shaders[group.stages.back()];
      if (first.backend != spirv || group.stages.size() != 2 || first.stage != Stage::vert) continue;
      for (const config::Permutation& each : sample_of(last))
        compare({{&first, partner_index(first, last, each.index)}, {&last, each.index}});
    }
  }

  std::map<std::string, Tally> tallies;

 private:
  using Choice = std::vector<std::pair<const config::Shader*, uint64_t>>;

  static uint64_t partner_index(const config::Shader& partner, const config::Shader& shader, uint64_t index) {
    std::vector<config::AxisChoice> shared;
    for (const config::Axis& axis : shader.axes) {
      if (config::find_axis(partner.axes, axis.name))
        shared.push_back({axis.name, axis.value_in(index).name});
    }
    return config::select(partner, shared).value().index;
  }

  std::optional<BakedStage> load(const config::Backend& backend, const std::string& name,
                                 uint64_t index) const {
    const std::string start = fmt::format("{}/{}/{}/{}.", folder_, backend.name, name, index);
    const Result<std::string> code = read_file(start + std::string(extension_of(backend.format)));
    if (!code) return std::nullopt;
    return BakedStage{*code, parse_reflection(read_file(start + "json").value()).value()};
  }

  /// Empty if a file is missing.
  Pipeline load(const config::Backend& backend, const Choice& choice) const {
    Pipeline pipeline;
    for (const auto& [shader, index] : choice) {
      const std::optional<BakedStage> stage = load(backend, shader->name, index);
      if (!stage) return {};
      pipeline.push_back(*stage);
    }
    return pipeline.size() == 1 ? with_partner(pipeline[0]) : pipeline;
  }

  void check_metal(const config::Shader& shader) {
    Tally& tally = tallies[shader.backend];
    const std::vector<config::Permutation> all = config::enumerate(shader).value();
    for (const config::Permutation& each : all) {
      const std::optional<BakedStage> stage =
          load(*project_.find_backend(shader.backend).value(), shader.name, each.index);
      const std::string difference = stage ? difference_in_metal_slots(*stage) : "";
      if (!difference.empty())
        tally.failures.push_back(fmt::format("{} {}: {}", shader.name, each.index, difference));
      if (difference.empty()) ++(stage ? tally.same : tally.missing);
    }
  }

  void compare(const Choice& choice) {
    std::string label;
    for (const auto& [shader, index] : choice)
      label += fmt::format("{}{} {}", label.empty() ? "" : " with ", shader->name, index);
    std::optional<Reference> reference;
    for (const config::Backend& backend : project_.backends) {
      if (backend.format != essl_format && backend.format != glsl_format && backend.format != hlsl_format)
        continue;
      Tally& tally = tallies[backend.name];
      try {
        const Pipeline translated = load(backend, choice);
        if (translated.empty()) {
          ++tally.missing;
          continue;
        }
        for (uint64_t seed = 1; !reference || (reference->is_blank() && seed <= max_seeds); ++seed)
          reference.emplace(load(*project_.find_backend("").value(), choice), seed);
        const std::string difference = reference->difference_from(
            (backend.format == hlsl_format ? run_on_vulkan : run_on_opengl)(translated, reference->workload));
        if (!difference.empty()) throw std::runtime_error(difference);
        ++(reference->is_blank() ? tally.blank : tally.same);
      } catch (const CannotRun&) {
        ++tally.not_run;
      } catch (const std::runtime_error& error) {
        tally.failures.push_back(label + ": " + error.what());
      }
    }
  }

  const config::Project project_;
  const std::string folder_;
};

}  // namespace

std::map<std::string, Tally> compare_backends(const std::string& manifest, const std::string& folder,
                                              size_t samples) {
  // A shader that is written for one workgroup races with itself when it gets two. With one thread, llvmpipe
  // and lavapipe both run them in order. They read this when they start.
  ::setenv("LP_NUM_THREADS", "1", 1);
  return ProjectComparison(manifest, folder, samples).tallies;
}

}  // namespace baker::test
