#pragma once

#include <stdexcept>
#include <string>

#include "compiler/option_table.hpp"
#include "config/manifest.hpp"
#include "config/permutations.hpp"
#include "tests/harness/scratch.hpp"

namespace baker::test {

/// The compile options that a manifest's target and settings give.
inline CompileOptions applied(const config::Options& manifest, Language language = Language::glsl) {
  CompileOptions options{.target = manifest.target, .language = language};
  apply_settings(manifest.settings, options);
  return options;
}

/// The macros of one permutation, as "A=1 B=2".
inline std::string macros_text(const config::Shader& shader,
                               std::span<const config::AxisChoice> choices = {}) {
  std::string text;
  for (const config::Define& each : config::macros_of(shader, config::select(shader, choices).value()))
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", each.name, each.value);
  return text;
}

/// A folder with the sources a.frag and b.vert, in which to load manifests.
struct ManifestFolder : Scratch {
  ManifestFolder() {
    write("a.frag", "");
    write("b.vert", "");
  }

  config::LoadedManifest load(std::string_view text, const std::string& profile = "") const {
    return config::parse_manifest(text, path("baker.yaml"), {profile, manifest_options()});
  }

  /// One `line:column: severity: message` for each.
  std::string messages(std::string_view text, const std::string& profile = "") const {
    std::string lines;
    for (const Diagnostic& each : load(text, profile).diagnostics) {
      lines += fmt::format("{}{}:{}: {}: {}", lines.empty() ? "" : "\n", each.line, each.column,
                           name_of(each.severity), each.message);
    }
    return lines;
  }

  config::Project project(std::string_view text, const std::string& profile = "") const {
    config::LoadedManifest loaded = load(text, profile);
    if (!loaded.project) throw std::runtime_error(messages(text, profile));
    return std::move(*loaded.project);
  }

  /// a.frag with these settings, which are the inside of a YAML map on one line.
  config::Shader shader(const std::string& settings) const {
    return project(manifest_of(settings)).shaders.front();
  }
  static std::string manifest_of(const std::string& settings) {
    return "shaders: {a.frag: {\n" + settings + "}}";
  }
};

}  // namespace baker::test
