// Random programs must compute the same before and after the back end.
#include <catch2/catch.hpp>
#include <map>

#include "compiler/backend.hpp"
#include "tests/harness/compute.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/skip.hpp"
#include "tests/harness/spirv.hpp"
#include "tests/random/choices.hpp"
#include "tests/random/execution.hpp"
#include "tests/random/generator.hpp"

using namespace baker;
using namespace baker::test;

namespace {

/// Who made the module that the back end reads. The optimizers' modules are in SSA form, and shaped in ways
/// that glslang's never are.
enum class Producer { glslang, spirv_opt, baker };

struct Route {
  std::string name;
  Producer producer;
  BackendOptions options;
  bool binds_constant = false;
};

/// `divide` rounds once more, so it changes the bits of a precise quotient.
std::vector<std::string> exact_lowerings() {
  std::vector<std::string> names;
  for (const std::string_view name : lowering_names()) {
    if (name != "divide") names.emplace_back(name);
  }
  return names;
}

const std::vector<Route> routes = {
    {"-O", Producer::glslang, {}},
    {"-O --fast-math", Producer::glslang, {.fast_math = true}},
    {"-Os, with the constant bound", Producer::glslang, {.optimize = Optimize::size}, true},
    {"-O --lower all", Producer::glslang, {.lower = {"all"}}},
    {"-O -g, with the constant bound, after -O", Producer::baker, {.debug = true}, true},
    {"-O, after spirv-opt -O", Producer::spirv_opt, {}},
};

constexpr uint32_t knob = 6;  // Not the constant's default.

enum class Check { validity, results };

/// One program, and what its modules compute.
class Trial {
 public:
  explicit Trial(const RandomProgram& program)
      : program_(program), plain_(compile_glsl(program.text(), program.stage())) {}

  /// False when the route's producer gives no valid module. The route "-O" reports that for ours, and a bug
  /// in glslang or spirv-opt is not a failure of this test.
  bool has_input(const Route& route) { return module_from(route.producer).has_value(); }

  /// What goes wrong on this route. Empty when nothing does.
  std::string error(const Route& route, Check check = Check::results) {
    const Result<Words>& source = module_from(route.producer);
    if (!source) return "";
    const Result<Words> output = optimize(*source, route);
    if (!output) return output.error().message;
    if (check == Check::validity) return "";  // The back end has validated it.
    if (std::string errors = validation_errors(*output); !errors.empty()) return errors;
    const Words& found = result_of(*output);
    const Words& expected = result_of(*source);
    const auto [wrong, right] = std::ranges::mismatch(found, expected);
    if (wrong == found.end()) return "";
    return fmt::format("word {} is {:#x} and should be {:#x}", wrong - found.begin(), *wrong, *right);
  }

  /// False when lavapipe gives different results for glslang's module and spirv-opt's. One of those three
  /// then has a bug, and a difference from our module proves nothing.
  bool has_one_result() {
    const Result<Words>& theirs = module_from(Producer::spirv_opt);
    return !theirs || result_of(*theirs) == result_of(plain_);
  }

 private:
  Result<Words> optimize(const Words& module, const Route& route) const {
    BackendOptions options = route.options;
    if (program_.features.rounding && !options.lower.empty()) options.lower = exact_lowerings();
    const Specialization specialization =
        route.binds_constant ? Specialization{{0, std::to_string(knob)}} : Specialization{};
    const Result<Binary> binary =
        run_backend(module, options, {&specialization, 1}, {.validates = true}).front();
    if (!binary) return failure_of(binary);
    if (!binary->unoptimized_because.empty())
      return fail("left unoptimized: {}", binary->unoptimized_because);
    return binary->words;
  }

  const Result<Words>& module_from(Producer producer) {
    if (!modules_.contains(producer)) modules_.emplace(producer, produce(producer));
    return modules_.at(producer);
  }

  Result<Words> produce(Producer producer) const {
    if (!is_valid_) return fail("glslang made an invalid module");
    if (producer == Producer::glslang) return plain_;
    if (producer == Producer::baker) return optimize(plain_, routes.front());
    try {
      Words theirs = run_spirv_opt(plain_);
      if (validation_errors(theirs).empty()) return theirs;
      return fail("spirv-opt made an invalid module");
    } catch (const std::runtime_error& error) {
      return fail("{}", error.what());
    }
  }

  const Words& result_of(const Words& module) {
    Words& result = results_[module];
    if (result.empty()) result = execute(program_, module, {{0, knob}});
    return result;
  }

  RandomProgram program_;
  Words plain_;
  /// glslang's module can be invalid when the program compares vectors of specialization constants.
  bool is_valid_ = validation_errors(plain_).empty();
  std::map<Producer, Result<Words>> modules_;
  std::map<Words, Words> results_;
};

void print_reduced(const RandomProgram& program, const Route& route, Check check) {
  const RandomProgram reduced = reduce(program, [&](const RandomProgram& smaller) {
    try {
      return !Trial(smaller).error(route, check).empty();
    } catch (const std::runtime_error&) {
      return false;  // It no longer compiles.
    }
  });
  fmt::print("The program, reduced:\n{}\n", reduced.text());  // Catch2 would wrap its lines.
}

/// Mesa 22.3 loses a value that is loaded in a loop and used after it, also in glslang's module. Whether that
/// shows in a program which has this shape in its source depends on the code around it.
bool driver_loses_loads_after_loops() {
  const Words module = compile_glsl(R"(#version 450
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() {
      uint last, at = gl_LocalInvocationIndex;
      do { last = data[at]; } while (++at < 8u);
      data[8u + gl_LocalInvocationIndex] = last;
    })");
  return run_compute(module, Words(256, 5)) != Words(256, 5);
}

/// Checks programs and counts what came of them.
class Survey {
 public:
  explicit Survey(Check check) : check_(check) {}

  void add(uint64_t seed, const RandomProgram& program, std::span<const Route> chosen) {
    INFO("BAKER_TEST_SEED=" << seed << " BAKER_TEST_COUNT=1 repeats this");
    Trial trial(program);
    for (const Route& route : chosen) {
      ++routes_;
      if (!trial.has_input(route)) continue;
      const std::string error = trial.error(route, check_);
      if (error.starts_with("word") && !trial.has_one_result()) {
        skip(route.name + ": lavapipe gives glslang's module and spirv-opt's different results");
        continue;
      }
      if (error.starts_with("word") && excused_ <= checked_ / programs_per_excuse &&
          driver_loses_loads_after_loops()) {
        ++excused_;
        skip(fmt::format("seed {} differs on a driver that is known to lose loads after loops", seed));
        continue;
      }
      ++checked_;
      if (error.empty()) {
        SUCCEED();
        continue;
      }
      FAIL_CHECK(route.name << ": " << error);
      if (++failures_ <= max_reductions) print_reduced(program, route, check_);
      break;  // The other routes usually show the same bug.
    }
  }

  /// A test must not pass because glslang, spirv-opt or lavapipe left it little to check.
  void skip_if_mostly_unchecked() const {
    if (checked_ * 2 < routes_) skip(fmt::format("only {} of {} routes could be checked", checked_, routes_));
  }

 private:
  static constexpr size_t max_reductions = 1;  // One takes as long as a hundred programs.
  // Such a driver gets about one program in 800 wrong. More than that is a fault of ours.
  static constexpr size_t programs_per_excuse = 400;

  Check check_;
  size_t excused_ = 0;
  size_t routes_ = 0;
  size_t checked_ = 0;
  size_t failures_ = 0;
};

/// Runs small programs with the `given` features, and now and then others. Each takes one route, since
/// lavapipe's compile time dominates.
void run_programs(uint64_t stream, const Features& given) {
  Survey survey(Check::results);
  for (const uint64_t seed : seeds(100)) {
    const uint64_t mixed = seed + (stream << 48);
    Choices choices(~mixed);
    Features features = given;
    features.max_statements = 14;
    for (bool* feature : {&features.shapes, &features.rounding, &features.images, &features.subgroups}) {
      *feature |= choices.chance(15);
    }
    const Route& route = choices.pick(routes);
    survey.add(seed, random_program(mixed, features), {&route, 1});
  }
  survey.skip_if_mostly_unchecked();
}

}  // namespace

TEST_CASE("random programs: branches, loops, calls and ranges compute the same", "[small]") {
  run_programs(1, {.shapes = true});
}

TEST_CASE("random programs: images and barriers compute the same", "[small]") {
  run_programs(2, {.images = true, .barriers = true});
}

TEST_CASE("random programs: subgroup operations and precise floats compute the same", "[small]") {
  run_programs(3, {.rounding = true, .subgroups = true});
}

TEST_CASE("random programs: derivatives compute the same", "[small]") {
  run_programs(4, {.shapes = true, .derivatives = true});
}

TEST_CASE("random programs: large ones compute the same on every route") {
  Survey survey(Check::results);
  for (const uint64_t seed : seeds(6))
    survey.add(seed, random_program(seed, {.shapes = seed % 2 == 0}), routes);
  survey.skip_if_mostly_unchecked();
}

// Most bugs in control flow show as invalid modules, and finding those needs no driver.
TEST_CASE("random programs: many more large ones stay valid") {
  Survey survey(Check::validity);
  for (const uint64_t seed : seeds(40)) {
    const Features features = {.shapes = true,
                               .rounding = seed % 2 == 0,
                               .images = seed % 5 == 0,
                               .subgroups = seed % 7 == 0,
                               .barriers = seed % 3 == 1,
                               .derivatives = seed % 3 == 2};
    // spirv-opt is slow.
    survey.add(seed, random_program(~seed, features),
               std::span(routes).first(routes.size() - (seed % 4 == 0 ? 0 : 1)));
  }
  survey.skip_if_mostly_unchecked();
}

TEST_CASE("random programs: a failure is reduced to the lines that cause it") {
  const RandomProgram program{
      .lines = {"void main() {", "a;", "if (b) {", "bug;", "c;", "}", "for (;;) {", "d;", "}", "}"}};
  const RandomProgram reduced =
      reduce(program, [](const RandomProgram& smaller) { return smaller.text().contains("bug"); });
  CHECK(reduced.text() == "void main() {\nif (b) {\nbug;\n}\n}\n");
}
