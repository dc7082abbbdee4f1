// Fetches through integrations/client, so what it gets is what an engine would.
#include <algorithm>
#include <baker/client.hpp>
#include <cstdio>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/problems_json.hpp"
#include "baker/output/write_guard.hpp"
#include "cache/location.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

constexpr std::string_view standard_output = "-";
constexpr uint32_t interruption_check_ms = 100;

struct GetFlags : CommonFlags {
  explicit GetFlags(Arguments& arguments) : CommonFlags(arguments, {"--manifest", "--profile", "--json"}) {
    arguments.positional("NAME", name, "Fetch a permutation of this shader.", Need::required);
    arguments.positionals("VALUE", values,
                          "Choose the permutation with AXIS=VALUE. Other axes take their defaults.");
    declare_backend(arguments, backend);
    arguments.option("-o,--output", "FILE", binary,
                     "Write the binary to this file. The default is -, standard output, unless --reflection "
                     "or --json is given.");
    arguments.option("--reflection", "FILE", reflection,
                     "Write the reflection to this file, or to standard output if it is -.");
    arguments.option("--url", "URL", url,
                     "Ask the daemon at this URL, with $BAKER_TOKEN. The default is $BAKER_URL, or else the "
                     "manifest's local daemon.");
    arguments.option("--timeout", "SECONDS", seconds,
                     "Give up after this many seconds. By default there is no limit.", 1);
    arguments.flag("--watch", watches, "Keep the files up to date until interrupted.");
  }

  uint32_t timeout_ms() const {
    return seconds ? std::min<uint64_t>(*seconds * uint64_t{1000}, BAKER_NO_TIMEOUT) : BAKER_NO_TIMEOUT;
  }

  std::string name;
  std::vector<std::string> values;
  std::string backend;
  std::string binary;
  std::string reflection;
  std::string url;
  std::optional<uint32_t> seconds;
  bool watches = false;
};

Result<void> resolve_outputs(GetFlags& flags) {
  if (flags.binary.empty() && flags.reflection.empty() && !flags.json) flags.binary = standard_output;
  const bool prints = flags.binary == standard_output || flags.reflection == standard_output;
  if (!flags.binary.empty() && flags.binary == flags.reflection)
    return fail("the binary and the reflection need a file each");
  if (prints && flags.json) return fail("--json needs standard output for itself");
  if (prints && flags.watches) return fail("--watch writes to files; name one with -o or --reflection");
  if (flags.watches && flags.seconds) return fail("--watch never gives up, so it takes no --timeout");
  return {};
}

/// The daemon does not say what it read, so the permutation is preprocessed here, if there is a manifest.
void protect_inputs(const GetFlags& flags, std::span<const BakerAxis> axes, output::WriteGuard& guard) {
  const std::optional<config::Project> project =
      config::load_manifest(flags.manifest, load_settings(flags)).project;
  if (!project) return;
  for (const config::Shader& each : project->shaders)
    guard.protect(project->resolve(each.source), "an input");
  std::vector<config::AxisChoice> choices;
  for (const auto& [axis, value] : axes) choices.push_back({axis, value});
  const Result<const config::Shader*> shader = project->find_shader(flags.name, flags.backend);
  const Result<config::Permutation> permutation =
      shader ? config::select(**shader, choices) : failure_of(shader);
  if (!permutation) return;
  cache::Cache cache(flags.no_cache ? "" : cache::chosen_path(flags.cache), {}, cache::Repairs::no);
  const engine::Report planned =
      engine::Engine({.store = {&cache}})
          .bake(*project, {{*shader, {*permutation}}}, {.goal = engine::Goal::look_up});
  guard.protect_inputs(planned.shaders.front().dependencies, project->root);
}

Result<void> check_outputs(const GetFlags& flags, std::span<const BakerAxis> axes) {
  output::WriteGuard guard;
  guard.protect(flags.manifest, "the manifest");
  guard.protect_cache(cache::chosen_path(flags.cache));
  if (is_regular_file(flags.binary) || is_regular_file(flags.reflection)) protect_inputs(flags, axes, guard);
  for (const std::string& path : {flags.binary, flags.reflection}) {
    if (path.empty() || path == standard_output) continue;
    Result<void> allowed = guard.claim(path);
    if (allowed) allowed = guard.check(path);
    if (!allowed) return allowed;
  }
  return {};
}

/// The axes point into `words`, where each first `=` becomes the end of a name.
Result<std::vector<BakerAxis>> split_axes(std::vector<std::string>& words) {
  std::vector<BakerAxis> axes;
  for (std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals == word.npos) return fail("`{}` is not AXIS=VALUE", word);
    word[equals] = '\0';
    axes.push_back({word.c_str(), word.c_str() + equals + 1});
  }
  return axes;
}

std::vector<engine::Problem> problems_of(const BakerError& error) {
  std::vector<engine::Problem> problems;
  for (const BakerDiagnostic* each = error.diagnostics; each != nullptr; each = each->next) {
    engine::Problem& problem = problems.emplace_back();
    problem.diagnostic = {Severity::error, each->file, each->line, each->column, each->message};
    for (const Severity milder : {Severity::note, Severity::warning}) {
      if (std::string_view(each->severity) == name_of(milder)) problem.diagnostic.severity = milder;
    }
    problem.annotation = engine::parse_annotation(each->json);
  }
  return problems;
}

int report_failure(const GetFlags& flags, const BakerError& error) {
  const std::vector<engine::Problem> problems = problems_of(error);
  print_problems(flags, problems);
  if (flags.json) {
    print_json({{"error", error.message}, {"diagnostics", problems}});
  }
  const bool is_wrong_call = error.kind == BAKER_ERROR_ARGUMENT || error.kind == BAKER_ERROR_NOT_FOUND;
  return report({error.message}, is_wrong_call ? exit_usage : exit_failed);
}

Result<void> write_to(const std::string& path, std::string_view content) {
  return path.empty() ? Result<void>() : write_file_or_print(path, content);
}

int write_shader(const GetFlags& flags, const BakerShader& shader) {
  const std::string_view format = shader.artifacts->format;
  const bool is_binary = format == BAKER_FORMAT_SPIRV || format == BAKER_FORMAT_DXIL;
  if (flags.binary == standard_output && is_binary && prints_to_terminal())
    return report({"a binary is not for a terminal; name a file with -o"}, exit_usage);
  // The binary comes last, so whoever waits for it to change finds its reflection in place.
  Result<void> written = write_to(flags.reflection, {shader.reflection, shader.reflection_size});
  if (written)
    written = write_to(flags.binary, {reinterpret_cast<const char*>(shader.code), shader.code_size});
  if (!written) return report(written.error());
  if (flags.json) {
    print_json({{"bytes", shader.code_size}, {"etag", shader.tag}, {"layout", shader.layout}});
  }
  return exit_done;
}

int follow(const GetFlags& flags, client::Client& daemon, const client::Request& request) {
  catch_interruption();
  const client::Result<client::Watch> watch = daemon.watch(request);
  if (!watch) return report_failure(flags, *watch.error);
  bool is_first = true;
  while (!interrupted()) {
    const BakerEvent* event = daemon.wait(interruption_check_ms);
    if (event == nullptr) continue;
    if (event->kind == BAKER_EVENT_CHANGED) {
      if (const int status = write_shader(flags, *event->shader); status != exit_done) return status;
      const bool has_new_layout = !std::exchange(is_first, false) && event->layout_changed;
      if (!flags.json) {
        fmt::print("{}: {}{}\n", flags.name, counted(event->shader->code_size, "byte"),
                   has_new_layout ? ", with a new layout" : "");
      }
    } else if (event->kind == BAKER_EVENT_RECOVERED) {
      if (!flags.json) fmt::print("{}: compiles again\n", flags.name);
    } else if (event->kind == BAKER_EVENT_DISCONNECTED) {
      print_warning(fmt::format("{}; still trying", event->error->message));
    } else if (event->error != nullptr) {
      report_failure(flags, *event->error);
    }
    std::fflush(stdout);
  }
  return exit_done;
}

}  // namespace

int run_get(Arguments& arguments) {
  GetFlags flags(arguments);
  if (const std::optional<int> status = arguments.parse()) return *status;
  if (const Result<void> resolved = resolve_outputs(flags); !resolved)
    return report(resolved.error(), exit_usage);
  if (!flags.profile.empty() && !(flags.url + environment("BAKER_URL")).empty())
    return report({"--profile cannot go with --url or BAKER_URL: that daemon has a profile of its own"},
                  exit_usage);
  if (!flags.defines.empty())
    return report({"the daemon does the compiling, so give -D to `baker serve`"}, exit_usage);
  const Result<std::vector<BakerAxis>> axes = split_axes(flags.values);
  if (!axes) return report(axes.error(), exit_usage);
  if (const Result<void> allowed = check_outputs(flags, *axes); !allowed)
    return report(allowed.error(), exit_usage);
  const client::Request request(flags.name.c_str(), axes->data(), axes->size());

  client::Options options;
  options.manifest = flags.manifest.c_str();
  options.profile = flags.profile.c_str();
  options.url = flags.url.c_str();
  options.backend = flags.backend.c_str();
  client::Result<client::Client> daemon = client::Client::create(options);
  if (!daemon) return report_failure(flags, *daemon.error);
  if (flags.watches) return follow(flags, daemon.value, request);

  const client::Result<client::Shader> shader = daemon.value.fetch(request, flags.timeout_ms());
  return shader ? write_shader(flags, *shader.value) : report_failure(flags, *shader.error);
}

}  // namespace baker::cli
