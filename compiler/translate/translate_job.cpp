#include "compiler/translate/translate_job.hpp"

#include "compiler/frontend/front_end.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "compiler/translate/drop_draw_bases.hpp"
#include "compiler/translate/features.hpp"
#include "compiler/translate/formats.hpp"
#include "compiler/translate/guard_switches.hpp"
#include "compiler/translate/shader.hpp"
#include "support/serialize.hpp"

namespace baker {
namespace {

using Translated = std::expected<std::vector<Artifact>, std::vector<Diagnostic>>;

std::unexpected<std::vector<Diagnostic>> refusal(std::string message) {
  return std::unexpected(std::vector<Diagnostic>{{.message = std::move(message)}});
}

Result<cross::Shader> shader_for(const TranslateJob& job, Words words, const FormatVersions& known) {
  const std::string version(job.options.version.empty() ? known.default_version : job.options.version);
  if (std::ranges::count(known.versions, version) == 0)
    return fail("the format {} has no version {}", job.format, version);
  const Artifact* json = find_artifact(job.inputs, reflection_format);
  Result<Reflection> reflection = parse_reflection(json != nullptr ? json->bytes : "");
  if (!reflection) return failure_of(reflection);
  if (reflection->incomplete) return fail("SPIR-V that baker cannot read cannot be translated");
  return cross::Shader{.job = job,
                       .words = std::move(words),
                       .reflection = std::move(*reflection),
                       .version = version_number(version),
                       .target = fmt::format("{} {}", known.title, version),
                       .native = {.format = job.format, .version = version}};
}

Translated to_other_api(cross::Shader shader, const OutputFormat& format) {
  if (shader.job.language == Language::slang && !cross::has_draw_bases(shader))
    cross::drop_draw_bases(shader);
  if (std::vector<Diagnostic> missing = cross::missing_features(shader); !missing.empty())
    return std::unexpected(std::move(missing));
  cross::guard_switches(shader.words);
  cross::Code code = format.for_api(shader);
  if (!code) return std::unexpected(std::vector{std::move(code.error())});

  // An engine that keeps its bindings while the layout hash stays must hear of a slot that has moved.
  Reflection& reflection = shader.reflection;
  reflection.layout = hash_bytes(serialize(reflection.layout, shader.native.bindings));
  reflection.native = std::move(shader.native);
  std::vector<Artifact> artifacts{{shader.job.format, std::move(*code)},
                                  {reflection_format, print_reflection(reflection)}};
  if (!shader.pdb.empty()) artifacts.push_back({pdb_format, std::move(shader.pdb)});
  return artifacts;
}

}  // namespace

Translated translate(const TranslateJob& job) {
  const OutputFormat* format = find_format(job.format);
  if (format == nullptr || job.format == spirv_format) return refusal("nothing translates to " + job.format);
  const Artifact& code = job.inputs.front();
  if (code.format != spirv_format) {
    return refusal(
        fmt::format("the format {} is made from SPIR-V, and the target gives {}", job.format, code.format));
  }
  Result<Words> words = words_of(code.bytes);
  if (!words) return refusal(words.error().message);
  if (format->from_spirv == nullptr) {
    Result<cross::Shader> shader = shader_for(job, std::move(*words), *versions_of(job.format));
    return shader ? to_other_api(std::move(*shader), *format) : refusal(shader.error().message);
  }
  Result<std::string> translated = format->from_spirv(*words);
  if (!translated) return refusal(translated.error().message);
  std::vector<Artifact> artifacts = job.inputs;
  artifacts.front() = {job.format, std::move(*translated)};
  return artifacts;
}

}  // namespace baker
