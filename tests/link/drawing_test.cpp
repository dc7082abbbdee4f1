// A linked pipeline must draw what the unlinked one does.
#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <filesystem>
#include <random>

#include "compiler/option_table.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "config/manifest.hpp"
#include "config/permutations.hpp"
#include "tests/backends/workload.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/link/water.hpp"

namespace baker::test {
namespace {

/// Bakes the folder with and without "link: true", and draws some pairs of each group both ways.
struct Comparison {
  Comparison(const Scratch& folder, size_t pairs_of_each_group) {
    const std::string manifest = folder.read("baker.yaml");
    std::string unlinked = manifest;
    for (size_t at = 0; (at = unlinked.find("link: true", at)) != unlinked.npos;)
      unlinked.replace(at, 10, "link: false");
    folder.write("unlinked.yaml", unlinked);
    const Outcome baked = folder.baker({"bake", "--strict", "--reflection", "-o", "linked"});
    INFO(baked.err);
    REQUIRE(baked.status == 0);
    REQUIRE(folder.baker({"bake", "--reflection", "-m", "unlinked.yaml", "-o", "unlinked"}).status == 0);

    const config::Project project =
        config::load_manifest(folder.path("baker.yaml"), {.options = manifest_options()}).project.value();
    std::mt19937_64 random(seeds(1).front());
    for (const config::Group& group : project.groups) {
      const config::Shader& vertex = project.shaders[group.stages[0]];
      const config::Shader& fragment = project.shaders[group.stages[1]];
      std::vector<std::pair<uint64_t, uint64_t>> pairs = pairs_of(vertex, fragment);
      std::ranges::shuffle(pairs, random);
      pairs.resize(std::min(pairs.size(), pairs_of_each_group));
      for (const auto& [first, second] : pairs) {
        const auto pipeline_in = [&](const std::string& output) {
          return Pipeline{read_stage(folder, output, vertex, first),
                          read_stage(folder, output, fragment, second)};
        };
        CAPTURE(group.name, first, second);
        compare(pipeline_in("unlinked"), pipeline_in("linked"));
      }
    }
  }

  static std::vector<std::pair<uint64_t, uint64_t>> pairs_of(const config::Shader& vertex,
                                                             const config::Shader& fragment) {
    std::vector<std::pair<uint64_t, uint64_t>> pairs;
    const std::vector<config::Permutation> firsts = config::enumerate(vertex).value();
    const std::vector<config::Permutation> seconds = config::enumerate(fragment).value();
    for (const config::Permutation& first : firsts) {
      for (const config::Permutation& second : seconds) {
        const auto agrees = [&](const config::Axis& axis) {
          const auto other = config::find_axis(fragment.axes, axis.name);
          return !other ||
                 fragment.axes[*other].value_in(second.index).name == axis.value_in(first.index).name;
        };
        if (std::ranges::all_of(vertex.axes, agrees)) pairs.emplace_back(first.index, second.index);
      }
    }
    return pairs;
  }

  static BakedStage read_stage(const Scratch& folder, const std::string& output, const config::Shader& shader,
                               uint64_t index) {
    const std::string stem = fmt::format("{}/{}/{}", output, shader.name, index);
    return {folder.read(stem + ".spv"), parse_reflection(folder.read(stem + ".json")).value()};
  }

  void compare(const Pipeline& unlinked, const Pipeline& linked) {
    const Workload workload(unlinked, 1);
    const Results expected = run_on_vulkan(unlinked, workload);
    const Results found = run_on_vulkan(linked, workload);
    size_t drawn = 0;
    size_t differing = 0;
    for (size_t at = 0; !expected.empty() && at < expected[0].size(); ++at) {
      const auto [right, ours] =
          std::pair(std::bit_cast<float>(expected[0][at]), std::bit_cast<float>(found[0][at]));
      drawn += right != background && std::isfinite(right) ? 1 : 0;
      // The interpolation of a constant rounds, and the constant itself does not.
      differing +=
          std::isfinite(right) && !(std::abs(right - ours) <= 1e-4f * std::max(1.f, std::abs(right))) ? 1 : 0;
    }
    CHECK(differing == 0);
    const bool has_shrunk =
        linked[0].code.size() + linked[1].code.size() < unlinked[0].code.size() + unlinked[1].code.size();
    smaller_and_drawn += drawn > 100 && has_shrunk ? 1 : 0;
  }

  size_t smaller_and_drawn = 0;
};

TEST_CASE("linking: every pair of a small project draws what it does unlinked") {
  CHECK(Comparison(Water(), 16).smaller_and_drawn == 4);
}

TEST_CASE("linking: the example draws what it does unlinked") {
  const Scratch example;
  std::filesystem::copy(source_path("examples"), example.path(), std::filesystem::copy_options::recursive);
  std::string manifest = example.read("baker.yaml");
  manifest.replace(manifest.find("    exclude: [\"WIND"), 0,
                   "    list: [{}, {WIND: 1}, {INSTANCED: 1, JOINTS_PER_VERTEX: 4}]\n");
  example.write("baker.yaml", manifest + R"(
groups:
  mesh: {stages: [mesh.vert, mesh.frag], link: true}
  sky: {stages: [fullscreen.vert, sky.frag], link: true}
  tonemap: [fullscreen.vert, tonemap.frag]
)");
  CHECK(Comparison(example, 12).smaller_and_drawn >= 1);
}

}  // namespace
}  // namespace baker::test
