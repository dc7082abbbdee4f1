// The native front end must do what glslang does: on valid shaders, which it may not decline, and on mutants.
#include <catch2/catch.hpp>
#include <filesystem>
#include <numeric>
#include <random>
#include <set>

#include "baker/engine/project_files.hpp"
#include "baker/engine/requests.hpp"
#include "compiler/glsl/glsl.hpp"
#include "compiler/option_table.hpp"
#include "config/manifest.hpp"
#include "support/files.hpp"
#include "tests/glsl/comparison.hpp"
#include "tests/glsl/mutation.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/skip.hpp"
#include "tests/random/generator.hpp"

using namespace baker;
using namespace baker::test;
using enum CodeCheck::Kind;
namespace fs = std::filesystem;

namespace {

bool has_mirrored_glslang_or_skip() {
  const bool has_it = tries_native_front_end(CompileOptions());
  if (!has_it) skip("this glslang is older than the one that the native front end follows");
  return has_it;
}

/// The files below a folder that are named after a stage.
std::set<fs::path> shaders_in(std::string_view folder) {
  std::set<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(source_path(folder))) {
    if (path.has_extension() && parse_name<Stage>(stage_names, path.extension().string().substr(1)))
      files.insert(path);
  }
  REQUIRE_FALSE(files.empty());
  return files;
}

/// docs/testing.md describes the comment lines that set options.
CompileOptions options_for(const fs::path& file) {
  const std::string text = read_file(file).value();
  CompileOptions options{.stage = parse_name<Stage>(stage_names, file.extension().string().substr(1)).value(),
                         .target = Target::vulkan1_2};
  for (const std::string_view name : target_names) {
    if (text.contains(fmt::format("// target: {}\n", name)))
      options.target = *parse_name<Target>(target_names, name);
  }
  options.auto_bind = options.auto_locations = text.contains("// automatic bindings and locations\n");
  return options;
}

CompileJob load(const fs::path& file) {
  const CompileOptions options = options_for(file);
  engine::ProjectFiles files(file.parent_path());
  return {Preprocessor(files).text({file.filename()}, options), options, {Specialization()}};
}

CompileJob unoptimized(CompileJob job) {
  job.options.backend.optimize = Optimize::none;
  return job;
}

/// Unoptimized modules are not expected to have equal bytes.
void check_without_running(const CompileJob& job) {
  CHECK(difference(job, {equal_bytes}) == "");
  CHECK(difference(unoptimized(job), {none}) == "");
}

void check_by_running(const CompileJob& job, const Words& input) {
  CHECK(difference(job, {equal_results, input}) == "");
  CHECK(difference(unoptimized(job), {equal_results, input}) == "");
}

/// Each word is below 256.
Words random_input(uint64_t seed) {
  std::mt19937_64 random(seed);
  Words input(256);
  for (uint32_t& word : input) word = random() % 256;
  return input;
}

}  // namespace

TEST_CASE("native front end: each stage, feature and extension compiles as by glslang") {
  if (!has_mirrored_glslang_or_skip()) return;
  std::set<Stage> stages;
  for (const fs::path& file : shaders_in("tests/glsl/shaders")) {
    INFO(file);
    const CompileJob job = load(file);
    stages.insert(job.options.stage);
    if (file.parent_path().filename() == "run") {
      for (const uint64_t seed : seeds(2)) check_by_running(job, random_input(seed));
    } else {
      check_without_running(job);
    }
  }
  CHECK(stages.size() == glsl_stage_names.size());
}

TEST_CASE("native front end: the example's permutations compile as by glslang") {
  if (!has_mirrored_glslang_or_skip()) return;
  const fs::path root = source_path("examples");
  const config::Project project =
      config::load_manifest(root / "baker.yaml", {.options = manifest_options()}).project.value();
  engine::ProjectFiles files(root);
  Preprocessor preprocessor(files);
  for (const config::Shader& shader : project.shaders) {
    const std::vector<config::Permutation> permutations = config::enumerate(shader).value();
    std::set<size_t> chosen;
    for (const uint64_t seed : seeds(8)) chosen.insert(std::mt19937_64(seed)() % permutations.size());
    for (const size_t at : chosen) {
      const config::Permutation& permutation = permutations[at];
      INFO(shader.name << " " << config::describe(shader, permutation.index));
      const CompileOptions options = engine::compile_options(shader, *permutation.options);
      const SourceRequest request = engine::source_request(shader, permutation, engine::macro_names(shader));
      check_without_running({preprocessor.text(request, options),
                             options,
                             {engine::specialization_of(shader, permutation.index)}});
    }
  }
}

TEST_CASE("native front end: the cases compile as by glslang") {
  if (!has_mirrored_glslang_or_skip()) return;
  Words input(256);
  std::iota(input.begin(), input.end(), 0);
  for (const fs::path& file : shaders_in("tests/cases")) {
    INFO(file);
    const std::string text = read_file(file).value();
    if (text.contains("// flags:") || text.contains("spirv_execution_mode")) continue;
    if (text.contains("// expect:")) {
      check_by_running(load(file), input);
    } else {
      check_without_running(load(file));
    }
  }
}

TEST_CASE("native front end: random programs compile as by glslang") {
  if (!has_mirrored_glslang_or_skip()) return;
  const auto difference_in = [](const RandomProgram& program) {
    const CompileJob job = job_for(program.text(), {.stage = Stage::comp, .target = Target::vulkan1_2});
    // glslang's module can be invalid when the program compares vectors of specialization constants, and it
    // warns of a switch that ends with a label. The native front end may decline both.
    const Result<Compiled> theirs = compile_by(job, FrontEndChoice::glslang);
    if (!theirs || !theirs->warnings.empty()) return std::optional<std::string>();
    return std::optional(difference(job, {equal_results, program.input}));
  };
  const auto chosen = seeds(20);
  size_t compared = 0;
  for (const uint64_t seed : chosen) {
    const RandomProgram program = random_program(seed);
    const std::optional<std::string> found = difference_in(program);
    compared += found.has_value();
    if (found.value_or("").empty()) continue;
    const RandomProgram reduced = reduce(
        program, [&](const RandomProgram& smaller) { return !difference_in(smaller).value_or("").empty(); });
    FAIL_CHECK("BAKER_TEST_SEED=" << seed << " BAKER_TEST_COUNT=1 repeats this: " << *difference_in(reduced));
    fmt::print("The program, reduced:\n{}\n", reduced.text());  // Catch2 would wrap its lines.
  }
  CHECK(2 * compared >= chosen.size());
}

// A mutant may read undefined values, and then the optimizer is free to keep or drop any resource. So the
// reflection is that of unoptimized modules.
TEST_CASE(
    "native front end: it accepts a mutant only if glslang does, with the same warnings and reflection") {
  if (!has_mirrored_glslang_or_skip()) return;
  size_t accepted = 0, refused = 0;
  for (const fs::path& file : shaders_in("tests/glsl/shaders")) {
    const CompileJob original = unoptimized(load(file));
    for (const uint64_t seed : seeds(100)) {
      CompileJob job = original;
      std::mt19937_64 random(seed);
      const std::string change = mutate(job.source.tokens, random);
      INFO(file << ", BAKER_TEST_SEED=" << seed << ": " << change);
      if (!glsl::compile(job.source.tokens, job.options)) {
        ++refused;
        continue;
      }
      ++accepted;
      job.options.front_end = FrontEndChoice::glslang;
      const CompileResult theirs = run_compile(job);
      if (has_errors(theirs.diagnostics)) {
        FAIL_CHECK("glslang says: " << theirs.diagnostics.front().message);
      } else if (theirs.binaries.front()) {  // glslang accepts some shaders that the validator does not.
        CHECK(difference(job, {none}) == "");
      }
    }
  }
  // Both outcomes must be common, or the mutants show little.
  CHECK(20 * accepted > refused);
  CHECK(20 * refused > accepted);
}
