#include <algorithm>
#include <charconv>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/requests.hpp"
#include "baker/engine/steps.hpp"
#include "baker/glslc/reproduce.hpp"
#include "baker/output/bake_record.hpp"
#include "baker/output/output_names.hpp"
#include "compiler/translate/formats.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/terminal_text.hpp"
#include "support/windows_quoting.hpp"

namespace baker::cli {
namespace {

using engine::Origin;
using output::History;

/// What a bake did with a permutation, or will do, and why.
struct Explanation {
  std::string state;  ///< One word, for programs.
  std::string sentence;
  std::vector<std::string> reasons;
};

struct ChosenPermutation {
  config::Permutation permutation;
  std::vector<std::string> ignored;  ///< A sentence for each value that was given and does not apply.
};

Result<ChosenPermutation> choose(const config::Shader& shader, const std::vector<std::string>& words) {
  std::vector<config::AxisChoice> choices;
  bool is_by_index = false;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals != std::string::npos) {
      choices.push_back({word.substr(0, equals), word.substr(equals + 1)});
      continue;
    }
    uint64_t index = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (error != std::errc() || end != word.data() + word.size())
      return fail("`{}` is neither AXIS=VALUE nor an index", word);
    if (index >= shader.combinations())
      return fail("the indices of {} end at {}", shader.name, shader.combinations() - 1);
    for (const config::Axis& axis : shader.axes) choices.push_back({axis.name, axis.value_in(index).name});
    is_by_index = true;
  }
  Result<config::Permutation> permutation = config::select(shader, choices);
  if (!permutation) return failure_of(permutation);
  ChosenPermutation chosen{std::move(*permutation)};
  const uint64_t asked = config::index_of(shader, choices).value();
  const uint64_t index = chosen.permutation.index;
  for (const config::Axis& axis : shader.axes) {
    if (axis.position_in(asked) == axis.position_in(index)) continue;
    chosen.ignored.push_back(fmt::format(
        "{0}={1} does not apply, because the axis's `when` is false; a request for it gets {0}={2}",
        axis.name, axis.value_in(asked).name, axis.value_in(index).name));
    if (is_by_index) return fail("{} has no permutation {}: {}", shader.name, asked, chosen.ignored.front());
  }
  return chosen;
}

/// Leaves out the files that only other permutations read.
std::vector<std::string> reasons_among(const std::vector<output::Change>& changes,
                                       const engine::Dependencies& inputs) {
  std::vector<std::string> own;
  std::vector<std::string> all;
  for (const output::Change& change : changes) {
    all.push_back(change.what);
    if (change.path.empty() || inputs.find(change.path) != nullptr) {
      own.push_back(change.what);
    }
  }
  return own.empty() ? all : own;
}

Explanation last_bake(const output::ShaderRecord& shader, const output::PermutationRecord& last,
                      const engine::Dependencies& inputs, bool is_linked) {
  if (last.origin == Origin::left_out) return {"unchanged", "left to another shard, whose file was kept"};
  Explanation verdict{.reasons = reasons_among(shader.changes, inputs)};
  if (last.history == History::absent) verdict.reasons = {"it had not been baked into this folder before"};
  if (last.history == History::failed)
    verdict.reasons.insert(verdict.reasons.begin(), "it had failed before");
  if (last.origin == Origin::failed) return {"failed", "failed", verdict.reasons};
  if (last.origin == Origin::cached && last.history == History::same_key) {
    if (is_linked) return {"unchanged", "not rebaked, as the cache had it linked with these partners"};
    return {"unchanged", "not rebaked, as its tokens and options were the same"};
  }
  if (last.origin == Origin::cached) return {"cached", "taken from the cache", verdict.reasons};
  if (last.history == History::same_key && is_linked && !verdict.reasons.empty())
    return {"compiled", "linked again, as a partner had changed", verdict.reasons};
  if (last.history == History::same_key) verdict.reasons = {"the cache had lost its entry"};
  if (last.origin == Origin::compiled) return {"compiled", "compiled", verdict.reasons};
  return {"duplicate", "compiled, together with a permutation that has the same tokens", verdict.reasons};
}

Explanation next_bake(const config::Shader& shader, output::FrontEndFlag flag,
                      const engine::ShaderReport& now, const output::ShaderRecord* record,
                      const output::PermutationRecord* last) {
  const engine::Outcome& outcome = now.outcomes.front();
  if (outcome.origin == Origin::cached) return {"hit", "finds it in the cache"};
  std::vector<std::string> reasons;
  if (outcome.origin == Origin::failed) {
    for (const engine::Problem& each : now.problems) reasons.push_back(printable(to_string(each.diagnostic)));
    return {"error", "fails", reasons};
  }
  if (last != nullptr) {
    reasons = reasons_among(
        changes_between(record->inputs, output::inputs_of(shader, flag, now.dependencies)), now.dependencies);
  }
  if (shader.is_linked && outcome.entries.size() == 1) {
    if (reasons.empty()) reasons = {"this SPIR-V has not been linked with these partners"};
    return {"miss", "finds its SPIR-V in the cache, and links that", reasons};
  }
  if (!outcome.entries.empty()) {
    if (reasons.empty()) reasons = {"this SPIR-V has not been translated with these options"};
    return {"miss", "finds its SPIR-V in the cache, and translates that", reasons};
  }
  if (last == nullptr) {
    reasons = {"these tokens have not been compiled with these options"};
  } else if (reasons.empty()) {
    reasons = {last->origin == Origin::failed ? "failures are not cached" : "the cache has lost its entry"};
  }
  return {"miss", "misses the cache and compiles it", reasons};
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_=./,:+").contains(letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  if (is_windows) return quoted_for_windows(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

/// It runs in the project's folder, since a debug build holds the paths as they are spelled.
std::string reproduction(const config::Project& project, const config::Shader& shader,
                         const config::Permutation& permutation) {
  const bool has_dxc = !locate_compiler(Compiler::dxc).empty();
  CompileOptions options = engine::compile_options(shader, *permutation.options, has_dxc);
  options.format = FormatId::spirv;  // The command reproduces the compile, and no translation.
  std::string command = "baker glslc --no-cache";
  for (const std::string& word :
       glslc::arguments_for(engine::source_request(shader, permutation, engine::macro_names(shader)), options,
                            engine::specialization_of(shader, permutation.index))) {
    command += ' ' + shell_word(word);
  }
  const std::string output =
      fmt::format("{}.{}", permutation.index, extension_of(engine::code_format(options)));
  if (project.root == ".") return command + " -o " + output;
  if (!is_windows) return fmt::format("(cd {} && {} -o -) > {}", shell_word(project.root), command, output);
  return fmt::format("pushd {} && {} -o {} & popd", shell_word(system_spelling(project.root)), command,
                     shell_word(absolute_path(output)));
}

void print_verdict(const char* heading, const Explanation& verdict) {
  fmt::print("{}: {}\n", heading, verdict.sentence);
  for (const std::string& reason : verdict.reasons) fmt::print("  because {}\n", reason);
}

Json verdict_json(const Explanation& verdict) {
  return {{"state", verdict.state}, {"reasons", verdict.reasons}};
}

}  // namespace

int run_explain(Arguments& arguments) {
  CommonFlags flags(arguments);
  SharingFlags sharing(arguments);
  std::string name;
  std::vector<std::string> values;
  std::string folder;
  arguments.positional("NAME", name, "The shader", Need::required);
  arguments.positionals("VALUE", values, "AXIS=VALUE for axes that are not at their default, or an index");
  std::string backend;
  declare_backend(arguments, backend);
  arguments.option("-o,--output", "DIR", folder,
                   "The folder that was baked (default: this manifest's latest)");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<const config::Shader*> found = project->find_shader(name, backend);
  const Result<ChosenPermutation> chosen = found ? choose(**found, values) : failure_of(found);
  if (!chosen) return report(chosen.error(), exit_usage);
  for (const std::string& sentence : chosen->ignored) print_warning(sentence);
  const config::Permutation& permutation = chosen->permutation;
  const config::Shader& shader = **found;

  const Result<Storage> storage = Storage::open(flags.no_cache, flags.cache, sharing);
  if (!storage) return report(storage.error(), exit_usage);
  const std::unique_ptr<cache::Cache>& cache = storage->cache;
  const engine::ShaderReport now =
      engine::Engine(engine_options(flags, *storage))
          .bake(*project, {{&shader, {permutation}}}, {.goal = engine::Goal::look_up})
          .shaders.front();
  if (cache && folder.empty()) folder = output::last_folder(*cache, flags.manifest).value_or("").string();
  output::BakeRecord record =
      cache && !folder.empty() ? output::load_record(*cache, folder) : output::BakeRecord();
  const output::ShaderRecord* known = record.find(shader.id());
  const output::PermutationRecord* last = known != nullptr ? known->find(permutation.index) : nullptr;
  if (last != nullptr &&
      (last->origin == Origin::unfinished || (last->origin == Origin::left_out && !last->is_complete)))
    last = nullptr;

  const Explanation before = last != nullptr ? last_bake(*known, *last, now.dependencies, shader.is_linked)
                                             : Explanation{"none", "none is on record"};
  Explanation next = next_bake(shader, flags.front_end, now, known, last);
  if (now.outcomes.front().origin == Origin::unfinished && storage->sharing &&
      !storage->sharing->options().remotes.empty())
    next.sentence = "misses the local cache, and compiles it unless a remote has it";
  const std::string key = now.outcomes.front().key.hex();
  const std::string command = reproduction(*project, shader, permutation);
  if (flags.json) {
    Json json{{"shader", shader.name},
              {"index", permutation.index},
              {"key", key},
              {"last_bake", verdict_json(before)},
              {"next_bake", verdict_json(next)},
              {"command", command}};
    if (!shader.backend.empty()) json["backend"] = shader.backend;
    if (!chosen->ignored.empty()) json["ignored"] = chosen->ignored;
    print_json(json);
    return exit_done;
  }
  fmt::print("{} {}\n", output::code_path(shader, permutation), config::describe(shader, permutation.index));
  print_verdict("Last bake", before);
  print_verdict("Next bake", next);
  fmt::print("To reproduce{}:\n  {}\n", shader.is_linked ? " the compile, before linking" : "", command);
  return exit_done;
}

}  // namespace baker::cli
