#include "baker/output/struct_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "baker/output/headers.hpp"
#include "baker/output/host_structs.hpp"
#include "baker/output/struct_names.hpp"

namespace baker::output {
namespace {

/// The members that can keep the shader's spelling claim their names first.
std::vector<std::string> member_names(const HostStruct& host, NameScope& scope) {
  std::vector<std::string> names(host.members.size());
  for (const bool wants_exact : {true, false}) {
    for (size_t at = 0; at < names.size(); ++at) {
      const HostMember& member = host.members[at];
      const std::string& written = member.source->name;
      const std::string name = source_identifier(written, fmt::format("member_{}", member.source->offset)) +
                               (member.is_last_element ? "_last" : "");
      if ((name == written) == wants_exact) names[at] = scope.claim(name);
    }
  }
  return names;
}

/// The shader's own type, where the C type does not show it.
std::string type_comment(const HostMember& member, const BlockLayout& layout) {
  const BlockMember& source = *member.source;
  if (member.is_last_element) return "  // The last element. The next member lies in its padding.";
  const bool is_evident = source.nested ? member.scalar.empty()
                                        : source.array.empty() && source.matrix_stride == 0 &&
                                              source.type != "pointer" && !source.type.starts_with("f16") &&
                                              source.type != "float16_t" && source.type != "opaque";
  const bool is_specialized = layout.specialized.contains(source.name);
  if (is_evident && !is_specialized) return "";
  std::string text = "  // " + source.type;
  for (const Extent& each : source.array) text += fmt::format("[{}]", each.length);
  if (source.row_major) text += ", row_major";
  if (is_specialized) text += ", by the default of a specialization constant";
  return text;
}

class StructPrinter {
 public:
  StructPrinter(std::span<const ReflectedPermutations> reflections, std::string prefix,
                HeaderLanguage language)
      : prefix_(std::move(prefix)),
        language_(language),
        layouts_(block_layouts(reflections)),
        structs_(host_structs(layouts_)),
        names_(struct_names(layouts_, scope_)),
        is_printed_(layouts_.size()) {}

  /// In the order of their names, except that a struct follows those that it contains.
  std::string print_all() && {
    std::vector<size_t> order(layouts_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t at) { return type_name(at); });
    for (const size_t at : order) print(at);
    return std::move(text_);
  }

 private:
  std::string type_name(size_t at) const { return prefix_ + names_[at].front().identifier; }

  void print(size_t at) {
    if (is_printed_[at]) return;
    is_printed_[at] = true;
    for (const BlockMember& member : layouts_[at].members) {
      if (member.nested) print(*member.nested);
    }
    text_ += '\n';
    for (const StructName& name : names_[at]) {
      for (const std::string& user : name.users) text_ += fmt::format("// Used by {}.\n", user);
      if (&name == &names_[at].front()) {
        print_struct(at);
      } else {
        text_ += fmt::format("typedef {} {}{};\n", type_name(at), prefix_, name.identifier);
      }
      if (layouts_[at].push_size == 0) continue;
      print_constant(name.identifier + "_offset", layouts_[at].push_offset);
      print_constant(name.identifier + "_size", layouts_[at].push_size);
    }
  }

  void print_constant(const std::string& name, uint64_t value) {
    text_ += language_ == HeaderLanguage::c
                 ? fmt::format("enum {{ {}{} = {} }};\n", prefix_, scope_.claim(name), value)
                 : fmt::format("constexpr uint32_t {} = {};\n", scope_.claim(name), value);
  }

  /// A struct is named with its keyword, since a member may have the same name.
  std::string element_type(const HostMember& member) const {
    if (!member.scalar.empty()) return std::string(member.scalar);
    const std::string type = "struct " + type_name(member.source->nested.value());
    if (member.element_padding == 0) return type;
    return fmt::format("struct {{ {} value; uint8_t padding[{}]; }}", type, member.element_padding);
  }

  void print_struct(size_t at) {
    const HostStruct& host = structs_[at];
    const std::string type = type_name(at);
    NameScope scope;
    const std::vector<std::string> names = member_names(host, scope);
    std::string members;
    std::string assertions;
    uint64_t end = 0;
    const auto pad_to = [&](uint64_t offset) {
      if (offset > end)
        members +=
            fmt::format("  uint8_t {}[{}];\n", scope.claim(fmt::format("padding_{}", end)), offset - end);
    };
    for (size_t each = 0; each < names.size(); ++each) {
      const HostMember& member = host.members[each];
      if (member.size == 0) {
        members += fmt::format("  // {} is at offset {}, and has no fixed size of its own.\n", names[each],
                               member.offset);
        continue;
      }
      pad_to(member.offset);
      members += fmt::format("  {} {}", element_type(member), names[each]);
      for (const uint64_t length : member.lengths) members += fmt::format("[{}]", length);
      members += fmt::format(";{}\n", type_comment(member, layouts_[at]));
      assertions += fmt::format("static_assert(offsetof({}, {}) == {}, \"the shader's offset\");\n", type,
                                names[each], member.offset);
      end = member.offset + member.size;
    }
    pad_to(host.size);

    if (host.is_packed) text_ += fmt::format("#pragma pack(push, {})\n", host.alignment);
    text_ += language_ == HeaderLanguage::c
                 ? fmt::format("typedef struct {0} {{\n{1}}} {0};\n", type, members)
                 : fmt::format("struct {} {{\n{}}};\n", type, members);
    if (host.is_packed) text_ += "#pragma pack(pop)\n";
    text_ +=
        assertions + fmt::format("static_assert(sizeof({}) == {}, \"the padded size\");\n", type, host.size);
  }

  const std::string prefix_;
  const HeaderLanguage language_;
  NameScope scope_;
  const std::vector<BlockLayout> layouts_;
  const std::vector<HostStruct> structs_;
  const std::vector<std::vector<StructName>> names_;
  std::vector<bool> is_printed_;
  std::string text_;
};

/// Names the shaders whose blocks are missing because their reflection does not describe them.
std::string omissions(std::span<const ReflectedPermutations> reflections) {
  const auto lacks_members = [](const Reflection::Descriptor& each) {
    return each.field.type == "uniform_buffer" && !each.field.structure;
  };
  std::set<std::string> shaders;
  for (const auto& [shader, indices, reflection] : reflections) {
    if (reflection.incomplete || std::ranges::any_of(reflection.descriptors, lacks_members))
      shaders.insert(shader->id());
  }
  std::string text = shaders.empty() ? "" : "\n";
  for (const std::string& id : shaders)
    text += fmt::format("// The reflection of {} does not describe its blocks.\n", string_literal(id));
  return text;
}

}  // namespace

std::string struct_header(std::span<const ReflectedPermutations> reflections, const std::string& name,
                          HeaderLanguage language) {
  // In C11, <assert.h> defines static_assert.
  const bool is_c = language == HeaderLanguage::c;
  const std::string opening =
      fmt::format("{}\n#pragma once\n\n{}#include <stddef.h>\n#include <stdint.h>\n{}", generated_notice,
                  is_c ? "#include <assert.h>\n" : "", omissions(reflections));
  // The inner namespace and the prefix keep a block apart from the key of a shader with the same name.
  const std::string structs = StructPrinter(reflections, is_c ? name + "_struct_" : "", language).print_all();
  if (is_c) return opening + structs;
  return fmt::format("{}\nnamespace {} {{\nnamespace structs {{\n{}\n}}\n}}\n", opening, namespace_name(name),
                     structs);
}

}  // namespace baker::output
