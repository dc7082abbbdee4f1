#include "compiler/frontend/external_identity.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker {
namespace {

constexpr std::chrono::seconds version_timeout(30);
/// As in a shell, the statuses from this one on mean that a program could not start, or was killed.
constexpr int first_status_of_no_run = 126;
/// It names a library that the program dxc, and not dxcompiler, has validate and sign its DXIL.
constexpr const char* dxil_validator_variable = "DXC_DXIL_DLL_PATH";

struct CompilerTraits {
  const char* variable;
  const char* version_flag;
  /// dxc and slangc are small programs that load the compiler proper from libraries with such names.
  std::vector<std::string_view> library_prefixes;
  bool loads_dxcompiler = false;  ///< That library and libdxil may be anywhere on the loader's search path.
};

const CompilerTraits& traits_of(Compiler compiler) {
  // In the order of Compiler.
  static const CompilerTraits traits[] = {
      {},
      {"BAKER_DXC", "--version", {"libdxcompiler", "libdxil", "dxcompiler.dll", "dxil.dll"}, true},
      {"BAKER_SLANGC", "-version", {"libslang", "slang-", "slang.dll"}, true},
      {"BAKER_GLSLANG_VALIDATOR", "--version", {"libglslang.", "libSPIRV.", "glslang.dll", "SPIRV.dll"}}};
  return traits[static_cast<size_t>(compiler)];
}

std::string command_name(Compiler compiler) {
  const std::string chosen = environment(traits_of(compiler).variable);
  return chosen.empty() ? std::string(name_of(compiler)) : chosen;
}

std::vector<Path> own_folders(const Path& program) {
  const Path folder = canonical_path(program).parent();
  return {folder, folder.parent() / "lib"};
}

std::set<Path> own_libraries(const Path& program, const CompilerTraits& known) {
  std::set<Path> libraries;
  for (const Path& folder : own_folders(program)) {
    for (const std::string& name : names_in(folder)) {
      const auto is_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
      if (std::ranges::any_of(known.library_prefixes, is_prefix)) libraries.insert(folder / name);
    }
  }
  return libraries;
}

/// Every path at which the loader may look for them, whether or not it has a file.
std::vector<Path> places_of_dxcompiler(const Path& program) {
  std::vector<Path> folders = own_folders(program);
  if (is_windows) folders.resize(1);
  std::ranges::move(library_folders(), std::back_inserter(folders));
  std::vector<Path> places;
  for (const char* name : {"dxcompiler", "dxil"}) {
    for (const Path& folder : folders) {
      places.push_back(folder / library_file_name(name));
      // Windows takes the first in this order, and a developer prompt has the SDK's further down PATH.
      if (is_windows && stamp_of(places.back())) break;
    }
  }
  return places;
}

/// Before release 1.8, dxcompiler's objects had another layout on Linux. `version` starts as
/// "libdxcompiler.so: 1.9(".
bool has_known_interface(std::string_view version) {
  unsigned major = 0, minor = 0;
  // NOLINTNEXTLINE(cert-err34-c)
  return std::sscanf(std::string(version).c_str(), "%*[^:]: %u.%u", &major, &minor) == 2 &&
         std::pair(major, minor) >= std::pair(1U, 8U);
}

/// There are none unless it is certain which ones the program would load.
std::vector<Path> loadable_libraries(const ExternalCompiler& dxc) {
  std::vector<Path> libraries;
  for (const char* name : {"dxil", "dxcompiler"}) {
    std::set<Path> found;
    for (const CompilerFile& file : dxc.files) {
      if (file.stamp && file.path.filename() == library_file_name(name))
        found.insert(canonical_path(file.path));
    }
    if (found.size() > 1 || (found.empty() && name == std::string_view("dxcompiler"))) return {};
    libraries.insert(libraries.end(), found.begin(), found.end());
  }
  return libraries;
}

Result<Hash> hash_contents(std::span<const CompilerFile> files) {
  std::vector<Hash> contents;
  std::set<Path> seen;
  for (const CompilerFile& file : files) {
    if (!file.stamp || !seen.insert(canonical_path(file.path)).second) continue;
    const Result<std::string> bytes = read_file(file.path);
    if (!bytes) return failure_of(bytes);
    // The same library may be on the search path twice on one machine, and once on another.
    if (const Hash hash = hash_bytes(*bytes); std::ranges::count(contents, hash) == 0)
      contents.push_back(hash);
  }
  return hash_bytes(serialize(contents));
}

/// What is known of a compiler until one of its files changes.
struct Installation {
  ExternalCompiler compiler;  ///< Its identity covers the files alone.
  bool is_script = false;
  int64_t examined = 0;
  std::optional<Hash> stable_version;  ///< The latest that was printed; by a script, twice in a row.
  std::shared_ptr<const ExternalCompiler> with_version;  ///< Set when the version need not be asked again.

  bool is_unchanged() const {
    return compiler.identity && std::ranges::all_of(compiler.files, [&](const CompilerFile& file) {
             // A time in the future never settles, and must not cost a hash for each permutation.
             const bool may_hide_a_write =
                 file.stamp && !file.stamp->settled_by(examined) && file.stamp->settled_by(wall_clock());
             return stamp_of(file.path) == file.stamp && !may_hide_a_write;
           });
  }
};

Installation examine(Compiler kind) {
  const CompilerTraits& known = traits_of(kind);
  Installation found{.compiler = {.variables = {known.variable, "PATH", library_path_variable}},
                     .examined = wall_clock()};
  ExternalCompiler& compiler = found.compiler;
  const auto add = [&](const Path& path) { return compiler.files.emplace_back(path, stamp_of(path)).stamp; };
  for (const Path& place : places_on_path(command_name(kind))) {
    if (compiler.path.empty() && add(place)) compiler.path = place;
  }
  if (compiler.path.empty()) {
    compiler.identity = fail("there is no program {}; put {} on PATH, or its path in {}", command_name(kind),
                             name_of(kind), known.variable);
    return found;
  }
  const std::set<Path> libraries = own_libraries(compiler.path, known);
  std::ranges::for_each(libraries, add);
  if (known.loads_dxcompiler) std::ranges::for_each(places_of_dxcompiler(compiler.path), add);
  if (kind == Compiler::dxc) {
    compiler.variables.emplace_back(dxil_validator_variable);
    if (const std::string validator = environment(dxil_validator_variable); !validator.empty())
      add(validator);
  }
  found.is_script = is_script(compiler.path);
  if (found.is_script || libraries.empty()) compiler.version_command = {compiler.path, known.version_flag};
  compiler.identity = hash_contents(compiler.files);
  return found;
}

/// An old dxc has no flag for its version, and its files identify it. But a script's say nothing of what it
/// runs.
ExternalCompiler ask_for_version(Installation& installation, const char* flag) {
  ExternalCompiler compiler = installation.compiler;
  if (!compiler.identity) return compiler;
  // It runs where a compile does, because a version manager chooses the compiler by the working folder.
  const auto ask = [&] {
    return run_program({{compiler.path, flag}}, version_timeout, folder_for_temporary_files());
  };
  const Result<Finished> run = ask();
  if (!run) {
    compiler.identity = failure_of(run);
    return compiler;
  }
  compiler.version = run->fingerprint();
  const std::string command = fmt::format("`{} {}`", compiler.path, flag);
  if (run->status != 0 && (installation.is_script || run->status >= first_status_of_no_run)) {
    compiler.unidentified = Error{fmt::format("{} exited with status {}", command, run->status)};
  } else if (installation.is_script && installation.stable_version != compiler.version &&
             ask().value_or(Finished{}).fingerprint() != compiler.version) {
    compiler.unidentified = Error{command + " prints something else each time"};
    compiler.version_command.clear();
  } else {
    if (run->status == 0) installation.stable_version = compiler.version;
    compiler.identity = hash_bytes(serialize(*compiler.identity, compiler.version));
    if (compiler.version_command.empty() && has_known_interface(run->output) &&
        environment(dxil_validator_variable).empty())
      compiler.loadable_libraries = loadable_libraries(compiler);
  }
  return compiler;
}

}  // namespace

ExternalInput input_for(const ExternalCompiler& compiler) {
  return {.identity = compiler.identity.value_or(Hash()), .is_cacheable = !compiler.unidentified};
}

std::vector<Diagnostic> diagnostics_about(const ExternalCompiler& compiler) {
  if (!compiler.identity) {
    return {{.message = compiler.identity.error().message,
             .kind = compiler.path.empty() ? DiagnosticKind::other : DiagnosticKind::environment}};
  }
  if (!compiler.unidentified) return {};
  return {{.severity = Severity::warning,
           .message = compiler.unidentified->message +
                      ", so baker cannot tell which compiler it is, and caches nothing"}};
}

const char* variable_for(Compiler compiler) { return traits_of(compiler).variable; }

Path locate_compiler(Compiler compiler) { return find_on_path(command_name(compiler)).value_or(""); }

std::shared_ptr<const ExternalCompiler> find_compiler(Compiler compiler) {
  static std::mutex mutex;
  static std::map<Compiler, std::optional<Installation>> all;
  // No lock is held while files are read or a program runs.
  std::optional<Installation> known;
  {
    const std::scoped_lock lock(mutex);
    known = all[compiler];
  }
  if (!known || !known->is_unchanged()) known = examine(compiler);
  if (known->with_version) return known->with_version;
  auto found =
      std::make_shared<const ExternalCompiler>(ask_for_version(*known, traits_of(compiler).version_flag));
  if (known->stable_version == found->version && known->compiler.version_command.empty())
    known->with_version = found;
  const std::scoped_lock lock(mutex);
  all[compiler] = std::move(known);
  return found;
}

}  // namespace baker
