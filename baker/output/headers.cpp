#include "baker/output/headers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "baker/output/axis_signature.hpp"
#include "baker/output/header_names.hpp"

namespace baker::output {
namespace {

using config::Axis;
using config::Rule;

bool is_switch(const Axis& axis) {
  return axis.kind == config::AxisKind::boolean || axis.kind == config::AxisKind::flag;
}

/// An expression over the array `now_` of each axis's position.
std::string condition(const Rule& rule) {
  std::vector<std::string> terms;
  for (size_t position = 0; position < rule.accepts.size(); ++position) {
    if (rule.accepts[position]) terms.push_back(fmt::format("now_[{}] == {}", rule.axis, position));
  }
  for (const Rule& operand : rule.operands) terms.push_back(condition(operand));
  const bool needs_all = rule.kind == Rule::Kind::all;
  if (terms.empty()) return needs_all ? "true" : "false";
  return terms.size() == 1 ? terms[0] : fmt::format("({})", fmt::join(terms, needs_all ? " && " : " || "));
}

/// The statements of a function that returns the index. As in `config::select`, an axis whose `when` is
/// false counts as at its default, which may in turn change another `when`.
std::string index_body(const std::vector<Axis>& axes, const std::vector<std::string>& positions,
                       std::string_view indent, std::string_view word_type) {
  if (axes.empty()) return fmt::format("{}return 0;\n", indent);
  std::vector<std::string> terms;
  std::string settling;
  for (size_t at = 0; at < axes.size(); ++at) {
    terms.push_back(fmt::format("now_[{}] * UINT64_C({})", at, axes[at].stride));
    if (axes[at].when)
      settling += fmt::format("{}  now_[{}] = {} ? {} : {}u;\n", indent, at, condition(*axes[at].when),
                              positions[at], axes[at].default_value);
  }
  std::string body = fmt::format("{}{} now_[] = {{{}}};\n", indent, word_type, fmt::join(positions, ", "));
  const auto rounds = std::ranges::count_if(axes, [](const Axis& axis) { return axis.when.has_value(); });
  if (rounds != 0)
    body += fmt::format("{0}for (int round_ = 0; round_ < {1}; ++round_) {{\n{2}{0}}}\n", indent, rounds,
                        settling);
  return body + fmt::format("{}return {};\n", indent, fmt::join(terms, " + "));
}

std::string signature_literal(const config::Shader& shader) {
  return fmt::format("UINT64_C({:#018x})", axis_signature(shader));
}

std::string pack_declarations(const std::string& name, std::string_view linkage) {
  return fmt::format(
      "\n/* For baker_pack_from_memory. */\n{0} const uint64_t {1}_pack[];\n{0} const size_t "
      "{1}_pack_size;\n",
      linkage, name);
}

/// Notices when an identifier would stand for two things, or cannot be declared.
class Identifiers {
 public:
  std::string claim(const std::string& scope, std::string identifier, const std::string& meaning) {
    const auto [first, is_new] = meanings_.try_emplace({scope, identifier}, meaning);
    if (!is_new && !clash_)
      clash_ = Error{fmt::format("in a header, {} and {} would both be {}; rename one", first->second,
                                 meaning, identifier)};
    if (!is_declarable(identifier) && !clash_)
      clash_ = Error{fmt::format(
          "in a header, {} would be {}, which cannot be declared; rename it, or choose another --namespace",
          meaning, identifier)};
    return identifier;
  }

  Result<std::string> unless_clashing(std::string text) const {
    if (clash_) return std::unexpected(*clash_);
    return text;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::string> meanings_;
  std::optional<Error> clash_;
};

std::string c_key(const config::Shader& shader, const std::string& name, Identifiers& taken) {
  const std::string prefix = name + '_' + snake_case_part(shader.name);
  const std::string type = taken.claim("", camel_case(prefix), shader.name);
  std::string text = fmt::format("\n#define {} {}\n", taken.claim("", upper_case(prefix), shader.name),
                                 string_literal(shader.name));
  text += fmt::format("static inline uint64_t {}_signature(void) {{ return {}; }}\n", prefix,
                      signature_literal(shader));
  if (shader.axes.empty()) return text;
  std::string members;
  std::vector<std::string> defaults;
  std::vector<std::string> positions;
  for (const Axis& axis : shader.axes) {
    const std::string meaning = fmt::format("the axis {} of {}", axis.name, shader.name);
    const std::string member = taken.claim(type, snake_case(axis.name), meaning);
    std::string member_type = "bool";
    std::vector<std::string> values{"false", "true"};
    if (!is_switch(axis)) {
      const std::string axis_prefix = prefix + '_' + snake_case_part(axis.name);
      member_type = taken.claim("", camel_case(axis_prefix), meaning);
      values.clear();
      for (const config::AxisValue& value : axis.values)
        values.push_back(taken.claim("", upper_case(axis_prefix + '_' + snake_case_part(value.name)),
                                     fmt::format("{}={} of {}", axis.name, value.name, shader.name)));
      text += fmt::format("typedef enum {0} {{\n  {1}\n}} {0};\n", member_type, fmt::join(values, ",\n  "));
    }
    members += fmt::format("  {} {};\n", member_type, member);
    defaults.push_back(values[axis.default_value]);
    positions.push_back("(uint32_t)key." + member);
  }
  text += fmt::format("typedef struct {0} {{\n{1}}} {0};\n", type, members);
  text += fmt::format("#define {} {{{}}}\n",
                      taken.claim("", upper_case(prefix) + "_DEFAULTS", "the defaults of " + shader.name),
                      fmt::join(defaults, ", "));
  return text + fmt::format("static inline uint64_t {}_index({} key) {{\n{}}}\n", prefix, type,
                            index_body(shader.axes, positions, "  ", "uint32_t"));
}

/// Standard types are qualified, since an axis may give a member the same name.
std::string cpp_key(const config::Shader& shader, Identifiers& taken) {
  const std::string type = taken.claim("", camel_case(snake_case(shader.name)), shader.name);
  taken.claim(type, type, shader.name);
  std::string enums;
  std::string members;
  std::string tables;
  std::vector<std::string> positions;
  std::vector<std::string> pairs;
  for (const Axis& axis : shader.axes) {
    const std::string meaning = fmt::format("the axis {} of {}", axis.name, shader.name);
    const std::string member = taken.claim(type, snake_case(axis.name), meaning);
    std::vector<std::string> values;
    std::vector<std::string> literals;
    for (const config::AxisValue& value : axis.values) {
      values.push_back(taken.claim(type + "::" + member, snake_case(value.name),
                                   fmt::format("{}={} of {}", axis.name, value.name, shader.name)));
      literals.push_back(string_literal(value.name));
    }
    if (is_switch(axis)) {
      members += fmt::format("  bool {} = {};\n", member, axis.default_value != 0);
    } else {
      const std::string member_type =
          taken.claim(type, camel_case(member) + (camel_case(member) == type ? "Axis" : ""), meaning);
      enums += fmt::format("  enum class {} : ::uint32_t {{ {} }};\n", member_type, fmt::join(values, ", "));
      members += fmt::format("  {0} {1} = {0}::{2};\n", member_type, member, values[axis.default_value]);
    }
    tables += fmt::format("    const char* const values_{}_[] = {{{}}};\n", pairs.size(),
                          fmt::join(literals, ", "));
    positions.push_back(fmt::format("static_cast<::uint32_t>(this->{})", member));
    pairs.push_back(
        fmt::format("{{{}, values_{}_[{}]}}", string_literal(axis.name), pairs.size(), positions.back()));
  }
  return fmt::format(R"(
struct {} {{
{}{}
  static constexpr const char* name() {{ return {}; }}
  static constexpr ::uint64_t axis_signature() {{ return {}; }}
  constexpr ::uint64_t index() const {{
{}  }}
  template <class Pair_>
  std::array<Pair_, {}> axes() const {{
{}    return {{{}}};
  }}
}};
)",
                     type, enums, members, string_literal(shader.name), signature_literal(shader),
                     index_body(shader.axes, positions, "    ", "::uint32_t"), pairs.size(), tables,
                     pairs.empty() ? "" : fmt::format("{{{}}}", fmt::join(pairs, ",\n             ")));
}

}  // namespace

Result<std::string> c_header(const config::Project& project, const std::string& name, bool declares_pack) {
  std::string text =
      fmt::format("{}\n#pragma once\n\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n",
                  generated_notice);
  if (declares_pack)
    text += fmt::format("\n#ifdef __cplusplus\nextern \"C\" {{\n#endif{}#ifdef __cplusplus\n}}\n#endif\n",
                        pack_declarations(name, "extern"));
  Identifiers taken;
  if (!project.backends.empty()) text += '\n';
  for (const config::Backend& backend : project.backends) {
    const std::string macro = upper_case(name + "_backend_" + snake_case_part(backend.name));
    text += fmt::format("#define {} {}\n", taken.claim("", macro, "the backend " + backend.name),
                        string_literal(backend.name));
  }
  for (const config::Shader* shader : project.distinct_shaders()) text += c_key(*shader, name, taken);
  return taken.unless_clashing(std::move(text));
}

Result<std::string> cpp_header(const config::Project& project, const std::string& name, bool declares_pack) {
  std::string text = fmt::format(
      "{}\n#pragma once\n\n#include <stddef.h>\n#include <stdint.h>\n\n#include <array>\n", generated_notice);
  if (declares_pack) text += pack_declarations(name, "extern \"C\"");
  text += fmt::format("\nnamespace {} {{\n", namespace_name(name));
  Identifiers taken;
  if (!project.backends.empty()) text += "\nnamespace backend {\n";
  for (const config::Backend& backend : project.backends) {
    text += fmt::format("constexpr const char* {} = {};\n",
                        taken.claim("backend", snake_case(backend.name), "the backend " + backend.name),
                        string_literal(backend.name));
  }
  if (!project.backends.empty()) text += "}\n";
  for (const config::Shader* shader : project.distinct_shaders()) text += cpp_key(*shader, taken);
  return taken.unless_clashing(text + "\n}\n");
}

}  // namespace baker::output
