#include "tests/backends/partners.hpp"

#include "compiler/compile.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "compiler/translate/translate_job.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::test {
namespace {

using Field = Reflection::Field;

/// The declarations of a stage's varyings, and an expression and a type for each vector in them.
struct Varyings {
  Varyings(const Reflection& reflection, const std::vector<Field>& fields, const char* direction) {
    for (const Field& each : fields) {
      if (!each.location || each.per_vertex) throw CannotRun("this kind of varying");
      const std::string name = fmt::format("v{}", *each.location);
      declarations += fmt::format("layout(location = {}) {} ", *each.location, direction);
      if (!each.structure) {
        declarations += declare(each, name, name);
        continue;
      }
      declarations += "Block" + name + " {\n";
      for (const Field& member : reflection.structs.at(*each.structure).members)
        declarations += declare(member, "m_" + member.name, name + ".m_" + member.name);
      declarations += "} " + name + ";\n";
    }
  }

  std::string declare(const Field& field, const std::string& name, const std::string& path) {
    if (field.structure || field.array.size() > 1) throw CannotRun("this kind of varying");
    const TypeShape shape(field.type);
    for (uint32_t element = 0; element < element_count(field); ++element) {
      const std::string whole = field.array.empty() ? path : fmt::format("{}[{}]", path, element);
      for (uint32_t column = 0; column < shape.columns; ++column)
        vectors.emplace_back(shape.columns == 1 ? whole : fmt::format("{}[{}]", whole, column), shape);
    }
    return fmt::format("{}{} {}{};\n", shape.scalar == 'f' ? "" : "flat ", field.type, name,
                       field.array.empty() ? "" : fmt::format("[{}]", element_count(field)));
  }

  std::string declarations;
  std::vector<std::pair<std::string, TypeShape>> vectors;
};

std::string vertex_source(const Reflection& fragment) {
  const Varyings varyings(fragment, fragment.inputs, "out");
  std::string body;
  for (size_t at = 0; at < varyings.vectors.size(); ++at) {
    const auto& [name, shape] = varyings.vectors[at];
    const std::string value = shape.scalar == 'f'
                                  ? fmt::format("(0.55 + 0.4 * sin({}.0 * seed.wzyx + {}.0))", at % 3 + 1, at)
                                  : fmt::format("{}vec4(1)", shape.scalar);
    body += fmt::format("  {} = {}.{};\n", name, value, std::string_view("xyzw", shape.rows));
  }
  return fmt::format(
      "#version 450\nlayout(location = 0) in vec4 position;\nlayout(location = 2) in vec4 seed;\n{}"
      "void main() {{\n  gl_Position = position;\n{}}}\n",
      varyings.declarations, body);
}

std::string fragment_source(const Reflection& vertex) {
  const Varyings varyings(vertex, vertex.outputs, "in");
  std::string body;
  for (size_t at = 0; at < varyings.vectors.size(); ++at) {
    const auto& [name, shape] = varyings.vectors[at];
    const bool is_written = std::ranges::none_of(vertex.outputs, [&](const Field& each) {
      return each.unused &&
             name.substr(0, name.find_first_of(".[")) == fmt::format("v{}", each.location.value());
    });
    if (is_written)
      body += fmt::format("  color.{} += {}.0 * {};\n", std::string_view("xyzw", shape.rows), at + 1, name);
  }
  return fmt::format(
      "#version 450\nlayout(location = 0) out vec4 color;\n{}"
      "void main() {{\n  color = vec4(gl_FragCoord.z);\n{}}}\n",
      varyings.declarations, body);
}

BakedStage bake_like(const Reflection& partner, const std::string& source, Stage stage) {
  const BakedStage spirv = bake_glsl(source, stage);
  return partner.native ? translated(spirv, partner.native->format, partner.native->version) : spirv;
}

}  // namespace

BakedStage bake_glsl(const std::string& source, Stage stage) {
  const Specialization none;
  const Binary binary =
      run_backend(compile_glsl(source, stage), {.lower = {"int64"}}, {&none, 1}, {}, Reflect::yes)[0].value();
  return {std::string(bytes_of(binary.words)), binary.reflection.value()};
}

BakedStage translated(const BakedStage& spirv, const std::string& format, const std::string& version) {
  const auto artifacts = translate(
      {.format = format,
       .inputs = {{spirv_format, spirv.code}, {reflection_format, print_reflection(spirv.reflection)}},
       .options = {.version = version}});
  if (!artifacts) throw std::runtime_error(artifacts.error().front().message);
  return {artifacts->at(0).bytes, parse_reflection(artifacts->at(1).bytes).value()};
}

Pipeline with_partner(const BakedStage& stage) {
  const Reflection& reflection = stage.reflection;
  if (reflection.stage == Stage::comp) return {stage};
  if (reflection.stage == Stage::frag)
    return {bake_like(reflection, vertex_source(reflection), Stage::vert), stage};
  if (reflection.stage == Stage::vert)
    return {stage, bake_like(reflection, fragment_source(reflection), Stage::frag)};
  throw CannotRun("this stage");
}

}  // namespace baker::test
