// The lists follow dxc 1.9 and Slang 2026.16. A word that is no flag must be the value of a flag that is
// listed as taking one, so a later release's flag cannot be given a file in a word of its own.
#include "compiler/compiler_args.hpp"

#include <algorithm>

#include "support/spelling.hpp"

namespace baker {
namespace {

struct Refusal {
  /// Flags without their dashes, between spaces. A `*` in one stands for any text.
  std::string_view patterns;
  std::string_view reason;
};

constexpr Refusal refusals[] = {
    {"F* M MD MF* o depfile reflection-json dump* ftime-trace* getprivate* extractrootsignature save-* "
     "repro-* "
     "extract-repro separate-debug-info* trace-*coverage* *-output",
     "it names an output"},
    {"external* X* *-path pass-through default-downstream-compiler emit-spirv-via-glsl emit-cpu-*",
     "it names a plug-in or another program"},
    {"I*", "it names a folder; use include_dirs"},
    {"setprivate* setrootsignature* verifyrootsignature* import-binding-table* r load-* file-system "
     "spirv-core-grammar compile-*",
     "it makes the compiler read a file that the key lacks"},
    {"T* E* spirv metal target entry stage lang exports",
     "baker sets that from the shader's stage, entry, language and target"},
    {"P Po link recompile ast-dump Odump fcgl verify* help* h ? v version no-codegen skip-codegen output-* "
     "source-embed-* get-* doc",
     "the compiler would then write no shader binary"},
};

/// The flags that take one, two and four further words.
constexpr std::pair<size_t, std::string_view> flags_with_values[] = {
    {1,
     "D HV auto-binding-space binding-table-define default-linkage denorm encoding force-rootsig-ver "
     "force_rootsig_ver fspv-max-id ignore-semdef memdep-block-scan-limit opt-disable opt-enable "
     "override-semdef "
     "precise-output rootsig-define validator-version "
     "bindless-space-index capability conformance denorm-mode-fp* floating-point-mode fp-mode "
     "line-directive-mode module-name profile specialize spirv-*-heap-stride std warnings-as-errors "
     "warnings-disable"},
    {2,
     "fvk-b-shift fvk-s-shift fvk-t-shift fvk-u-shift fvk-bind-globals fvk-bind-counter-heap "
     "fvk-bind-resource-heap fvk-bind-sampler-heap opt-select"},
    {4, "fvk-bind-register vkbr"},
};

/// Empty for a word that is no flag.
std::string_view name_of_flag(std::string_view word) {
  return word.starts_with("--") ? word.substr(2) : word.starts_with('-') ? word.substr(1) : "";
}

bool matches(std::string_view pattern, std::string_view name) {
  const size_t star = pattern.find('*');
  if (star == pattern.npos) return name == pattern;
  return name.starts_with(pattern.substr(0, star)) && name.ends_with(pattern.substr(star + 1));
}

bool matches_any(std::string_view patterns, std::string_view name) {
  for (size_t start = 0, end = 0; end != patterns.npos; start = end + 1) {
    end = patterns.find(' ', start);
    if (matches(patterns.substr(start, end - start), name)) return true;
  }
  return false;
}

size_t value_count(std::string_view name) {
  for (const auto& [count, flags] : flags_with_values) {
    if (matches_any(flags, name)) return count;
  }
  return 0;
}

}  // namespace

std::string objection_to_compiler_args(std::span<const std::string> words) {
  size_t values = 0;
  for (const std::string& word : words) {
    const auto refuse = [&](std::string_view reason) {
      return fmt::format("compiler_args may not have {}: {}", quote(word), reason);
    };
    const std::string_view name = name_of_flag(word);
    // dxc expands a response file wherever it stands.
    if (word.starts_with('@')) return refuse("it names a file of arguments");
    // The other compiler would take a value that looks like a flag or a path for one, so values are checked
    // too.
    for (const auto& [patterns, reason] : refusals) {
      if (!name.empty() && matches_any(patterns, name.substr(0, name.find('=')))) return refuse(reason);
    }
    if (name.empty() && (values == 0 || word.starts_with('/') || word.starts_with('-')))
      return refuse("it is neither a flag that starts with '-' nor the value of one that baker knows");
    if (!name.starts_with('D') && name.contains(' ')) return refuse("give each word as an item of its own");
    values = name.empty() ? values - 1 : value_count(name);
  }
  return values == 0 ? "" : "compiler_args ends before the value of its last flag";
}

bool has_compiler_flag(const CompileOptions& options, std::string_view start) {
  return std::ranges::any_of(options.front.compiler_args,
                             [&](const std::string& word) { return name_of_flag(word).starts_with(start); });
}

bool has_debug_info(const CompileOptions& options) {
  return options.backend.debug || has_compiler_flag(options, "Zi") ||
         has_compiler_flag(options, "fspv-debug") ||
         (has_compiler_flag(options, "g") && !has_compiler_flag(options, "g0"));
}

bool embeds_source(const CompileOptions& options) {
  return has_debug_info(options) || (options.front.pdb && options.target == Target::dxil) ||
         std::ranges::count(options.front.compiler_args, "-Zs") != 0;
}

bool needs_source_files(const CompileOptions& options) {
  constexpr std::string_view preprocessor_flags[] = {"D",
                                                     "flegacy-macro-expansion",
                                                     "ignore-line-directives",
                                                     "rootsig-define",
                                                     "binding-table-define",
                                                     "encoding"};
  return embeds_source(options) || std::ranges::any_of(preprocessor_flags, [&](std::string_view flag) {
           return has_compiler_flag(options, flag);
         });
}

}  // namespace baker
