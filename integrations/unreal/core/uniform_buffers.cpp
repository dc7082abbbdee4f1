#include "uniform_buffers.hpp"

#include "words.hpp"

namespace baker::unreal {
namespace {

/// A cbuffer cannot hold resources, so each member is a global, and a static struct is initialized with them.
class Declaration {
 public:
  explicit Declaration(const UniformBuffer& buffer) {
    const std::string type = declare_struct(buffer.name, buffer.members);
    const std::string value = declare_globals(buffer.name, buffer.members);
    if (!constants_.empty()) text_ += "cbuffer " + buffer.name + "_Constants\n{\n" + constants_ + "};\n";
    if (!type.empty()) text_ += "static const " + type + ' ' + buffer.name + " = " + value + ";\n";
  }

  const std::string& text() const { return text_; }

 private:
  static std::string dimension(const UniformMember& member) {
    return member.elements == 0 ? "" : '[' + std::to_string(member.elements) + ']';
  }

  /// Returns the type's name, or nothing for a struct without members.
  std::string declare_struct(const std::string& prefix, const std::vector<UniformMember>& members) {
    std::string fields;
    for (const UniformMember& member : members) {
      const std::string type =
          member.type.empty() ? declare_struct(prefix + '_' + member.name, member.members) : member.type;
      if (!type.empty()) fields += "    " + type + ' ' + member.name + dimension(member) + ";\n";
    }
    if (fields.empty()) return {};
    text_ += "struct " + prefix + "_Members\n{\n" + fields + "};\n";
    return prefix + "_Members";
  }

  static std::string braced(const std::string& items) { return items.empty() ? "" : "{\n" + items + '}'; }
  static std::string item(const std::string& value) { return value.empty() ? "" : value + ",\n"; }

  /// Returns the struct's initializer, or nothing for a struct without members.
  std::string declare_globals(const std::string& prefix, const std::vector<UniformMember>& members) {
    std::string values;
    for (const UniformMember& member : members)
      values += item(declare_global(prefix + '_' + member.name, member));
    return braced(values);
  }

  std::string declare_global(const std::string& name, const UniformMember& member) {
    if (!member.type.empty()) {
      (member.is_resource ? text_ : constants_) += member.type + ' ' + name + dimension(member) + ";\n";
      return name;
    }
    if (member.elements == 0) return declare_globals(name, member.members);
    std::string values;
    for (uint32_t at = 0; at < member.elements; ++at)
      values += item(declare_globals(name + '_' + std::to_string(at), member.members));
    return braced(values);
  }

  std::string text_ = "#pragma once\n";
  std::string constants_;
};

}  // namespace

Includes uniform_buffer_includes(const std::vector<UniformBuffer>& buffers,
                                 const std::vector<std::string>& sources) {
  std::set<std::string_view> used;
  for (const std::string& text : sources) {
    for_each_identifier(text, [&](std::string_view name, std::string_view rest) {
      if (!rest.empty() && rest[0] == '.') used.insert(name);
    });
  }
  Includes includes;
  for (const UniformBuffer& buffer : buffers) {
    if (used.count(buffer.name) != 0)
      includes["/Engine/Generated/UniformBuffers/" + buffer.name + ".ush"] = Declaration(buffer).text();
  }
  std::string all;
  for (const auto& each : includes) all += "#include \"" + each.first + "\"\n";
  includes["/Engine/Generated/GeneratedUniformBuffers.ush"] = all;
  return includes;
}

}  // namespace baker::unreal
