// Metal and Direct3D bind resources stage by stage. The stages of an OpenGL program share their slots, and
// uniforms of one name are one uniform, which each stage must declare in the same way.
#include "compiler/reflect/compare_gl_stages.hpp"

#include <fmt/core.h>

#include "support/format_versions.hpp"

namespace baker {
namespace {

using Field = Reflection::Field;
using NativeBinding = Reflection::NativeBinding;

void append_type(std::string& text, const Reflection& reflection, const Field& field, bool has_names = true) {
  text += field.type;
  for (const Reflection::Dimension& each : field.array) text += fmt::format("[{}]", each.length);
  if (!field.structure || field.type == "pointer") return;
  for (const Field& member : reflection.structs.at(*field.structure).members) {
    text += has_names ? fmt::format("({} {} ", member.name, member.row_major) : "(";
    append_type(text, reflection, member, has_names);
    text += ')';
  }
}

/// Without the array that has an element for each vertex. A translation renames the members of varyings.
std::string type_of_varying(const Reflection& reflection, Field varying, bool is_arrayed) {
  if (is_arrayed && !varying.patch && !varying.array.empty()) varying.array.erase(varying.array.begin());
  std::string text;
  append_type(text, reflection, varying, false);
  return text;
}

/// Equal for resources that OpenGL's linker takes to have the same type.
std::string declaration_of(const Reflection& reflection, const NativeBinding& binding) {
  std::string text;
  if (binding.source == "push_constants") append_type(text, reflection, reflection.push_constants.at(0));
  for (const Reflection::Descriptor& each : reflection.descriptors) {
    if (each.set == binding.set && each.binding == binding.binding) append_type(text, reflection, each.field);
  }
  return text;
}

/// Vulkan lets an input be narrower than its output, or be a column, an element or some members of it.
void compare_varyings(const Reflection& writer, const Reflection& reader, std::vector<Diagnostic>& errors) {
  for (const Field& input : reader.inputs) {
    const auto output = std::ranges::find_if(writer.outputs, [&](const Field& each) {
      return each.location == input.location && each.component == input.component &&
             each.patch == input.patch;
    });
    const std::string type = type_of_varying(reader, input, reader.stage != Stage::frag);
    if (input.unused || (output != writer.outputs.end() &&
                         type_of_varying(writer, *output, writer.stage == Stage::tesc) == type))
      continue;
    errors.push_back(
        {.message = fmt::format("OpenGL needs the {} stage to have an output of type {} at location {}",
                                name_of(writer.stage), type, input.location.value_or(0))});
  }
}

}  // namespace

std::vector<Diagnostic> compare_gl_stages(const Reflection& first, const Reflection& second,
                                          bool first_feeds_second) {
  if (!first.native || !second.native) return {};
  if (first.native->format != essl_format && first.native->format != glsl_format) return {};
  std::vector<Diagnostic> errors;
  if (first_feeds_second) compare_varyings(first, second, errors);
  const std::string stages = fmt::format("the {} and {} stages", name_of(first.stage), name_of(second.stage));
  for (const NativeBinding& one : first.native->bindings) {
    for (const NativeBinding& other : second.native->bindings) {
      const bool is_same = one.has_resource_of(other);
      if (one.name == other.name &&
          (!is_same || declaration_of(first, one) != declaration_of(second, other))) {
        errors.push_back({.message = fmt::format(
                              "{} declare {} differently, which OpenGL does not link; declare it alike, "
                              "rename one, or set 'gl_uniform_names: per_stage'",
                              stages, one.name)});
      } else if (is_same && one.slot != other.slot) {
        errors.push_back({.message = fmt::format("{} put {} in different slots; give both the same 'slots' "
                                                 "and 'set_slots'",
                                                 stages, one.name)});
      } else if (!is_same && one.overlaps(other)) {
        errors.push_back({.message = fmt::format("{} put {} and {} in the same slot; move one with 'slots' "
                                                 "or 'set_slots'",
                                                 stages, one.name, other.name)});
      }
    }
  }
  return errors;
}

}  // namespace baker
