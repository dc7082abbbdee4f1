#include <fmt/ranges.h>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "config/shadermake_starter.hpp"
#include "config/sources.hpp"
#include "config/starter.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace baker::cli {
namespace {

struct InitFlags : config::StarterHints {
  std::string source_dir;
};

Result<config::Starter> convert_config(const Path& path, const InitFlags& given, const Path& manifest_folder,
                                       const CommonFlags& flags) {
  const Result<std::string> text = read_file(path);
  if (!text) return failure_of(text);
  const config::ShaderMakeConfig parsed = config::parse_shadermake_config(*text, path, given.defines);
  print_diagnostics(flags, parsed.diagnostics);
  if (has_errors(parsed.diagnostics) || parsed.lines.empty())
    return fail("{} is not a config file of ShaderMake's that has shaders", path);
  config::ShaderMakeSetting setting{
      .source_dir = config::way_from(manifest_folder,
                                     given.source_dir.empty() ? path.parent() : Path(given.source_dir)),
      .defines = given.defines};
  for (const std::string& folder : given.include_dirs)
    setting.include_dirs.push_back(config::way_from(manifest_folder, folder));
  return config::starter_from_shadermake(parsed.lines, setting);
}

/// Empty unless the folder has exactly one.
Path only_config_in(const Path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".cfg"); });
  return names.size() == 1 ? folder / names[0] : Path();
}

Result<config::Starter> make_starter(const Path& path, const InitFlags& given, const CommonFlags& flags) {
  const Path manifest_folder = Path(flags.manifest).parent();
  if (is_regular_file(path)) return convert_config(path, given, manifest_folder, flags);
  Result<config::Starter> starter = config::starter_manifest(path, manifest_folder, given);
  if (const Path found = only_config_in(path); !starter && !found.empty())
    return convert_config(found, given, manifest_folder, flags);
  if (starter && !given.source_dir.empty()) return fail("--sourceDir is for a config file of ShaderMake's");
  return starter;
}

}  // namespace

int run_init(Arguments& arguments) {
  CommonFlags flags(arguments, {"--manifest", "--define", "--json"});
  std::string folder;
  InitFlags given;
  arguments.positional("FOLDER", folder,
                       "Search this folder for shaders, or convert this ShaderMake config file. The default "
                       "is the manifest's folder.");
  arguments.repeated("-I,--include", "DIR", given.include_dirs, "Add this include folder to the manifest.");
  arguments.option("--sourceDir", "DIR", given.source_dir,
                   "Look for a config file's sources in this folder. The default is the file's own folder.");
  if (const std::optional<int> status = arguments.parse()) return *status;
  given.defines = std::exchange(flags.defines, {});  // They go into the manifest, and not above it.
  if (is_regular_file(flags.manifest)) {
    return report({flags.manifest + " exists already; remove it, or name another file with -m"}, exit_usage);
  }

  const Result<config::Starter> starter =
      make_starter(folder.empty() ? Path(flags.manifest).parent() : Path(folder), given, flags);
  if (!starter) return report(starter.error(), exit_usage);
  if (const Result<void> written = replace_file(flags.manifest, starter->text); !written)
    return report(written.error());
  if (!starter->missing_includes.empty())
    print_warning(fmt::format("these includes were not found, so add their folders to 'include_dirs': {}",
                              fmt::join(starter->missing_includes, ", ")));
  if (flags.json) {
    print_json({{"manifest", flags.manifest}, {"shaders", starter->shaders}});
  } else {
    fmt::print("Wrote {} with {}. Check the axes in it, then run: baker bake{} -o out\n", flags.manifest,
               counted(starter->shaders, "shader"),
               flags.manifest == "baker.yaml" ? "" : " -m " + flags.manifest);
  }
  // A file's name may be one that a shader cannot have. The message then points at the line to change.
  return load_project(flags) ? exit_done : exit_failed;
}

}  // namespace baker::cli
