#include "baker/output/block_layouts.hpp"

#include <algorithm>

namespace baker::output {
namespace {

/// dxc prefixes a block's name in SPIR-V, and not in DXIL. Without the prefix, the two names agree.
std::string_view without_dxc_prefix(std::string_view name) {
  for (const std::string_view prefix : {"type.", "ConstantBuffer.", "PushConstant."}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

BlockMember member_of(const Reflection::Field& field) {
  BlockMember member{.offset = field.offset.value_or(0), .name = field.name, .type = field.type};
  // A bool takes 32 bits. SPIR-V has a uint in its place, and DXIL must give the same layout.
  if (field.type == "bool") member.type = "uint";
  if (field.type.starts_with("bvec")) member.type[0] = 'u';
  if (field.type == "opaque") {
    member.opaque_size = field.size.value_or(0);
    return member;
  }
  for (const Reflection::Dimension& each : field.array)
    member.array.push_back({each.length, each.stride.value_or(0)});
  if (field.type.contains("mat")) {
    member.matrix_stride = field.matrix_stride.value_or(0);
    member.row_major = field.row_major;
  }
  return member;
}

class LayoutCollector {
 public:
  /// Returns null for a block that has no members, or whose reflection was stripped.
  BlockLayout* add_block(const ReflectedPermutations& permutations, const Reflection::Field& variable) {
    use_ = {&permutations, variable.name};
    visited_.clear();
    const std::optional<size_t> position = add_struct(variable);
    return position ? &layouts[*position] : nullptr;
  }

  std::vector<BlockLayout> layouts;

 private:
  /// The recursion is bounded, since SPIR-V's validator and the DXIL reader allow 255 levels of structs.
  std::optional<size_t> add_struct(const Reflection::Field& owner) {
    const std::vector<Reflection::Struct>& structs = use_.permutations->reflection.structs;
    if (!owner.structure || *owner.structure >= structs.size()) return std::nullopt;
    const auto [visit, is_first_visit] = visited_.try_emplace(*owner.structure);
    if (!is_first_visit) return visit->second;

    const Reflection::Struct& reflected = structs[*owner.structure];
    BlockLayout layout{.name = std::string(without_dxc_prefix(reflected.name))};
    if (layout.name.empty()) layout.name = owner.name;
    std::set<std::string> specialized;
    for (const Reflection::Field& field : reflected.members) {
      BlockMember member = member_of(field);
      if (field.type == "struct") member.nested = add_struct(field);
      // An empty struct takes no bytes, and C cannot declare one.
      if (!field.offset || (field.type == "struct" && !member.nested)) continue;
      if (std::ranges::any_of(field.array, [](const auto& each) { return !each.constant_ids.empty(); }))
        specialized.insert(field.name);
      layout.members.push_back(std::move(member));
    }
    if (layout.members.empty()) return std::nullopt;
    std::ranges::stable_sort(layout.members, {}, &BlockMember::offset);

    const auto [known, is_new] = positions_.try_emplace({layout.name, layout.members}, layouts.size());
    if (is_new) layouts.push_back(std::move(layout));
    layouts[known->second].uses.push_back(use_);
    layouts[known->second].specialized.merge(specialized);
    return visit->second = known->second;
  }

  std::map<std::pair<std::string, std::vector<BlockMember>>, size_t> positions_;
  LayoutUse use_;
  std::map<uint32_t, std::optional<size_t>> visited_;  ///< The structs of the current block.
};

}  // namespace

std::vector<BlockLayout> block_layouts(std::span<const ReflectedPermutations> reflections) {
  LayoutCollector collector;
  for (const ReflectedPermutations& each : reflections) {
    for (const Reflection::Descriptor& descriptor : each.reflection.descriptors) {
      if (descriptor.field.type != "uniform_buffer") continue;
      if (BlockLayout* layout = collector.add_block(each, descriptor.field)) layout->is_uniform_block = true;
    }
    for (const Reflection::Field& range : each.reflection.push_constants) {
      if (BlockLayout* layout = collector.add_block(each, range)) {
        layout->push_offset = range.offset.value_or(0);
        layout->push_size = range.size.value_or(0);
      }
    }
  }
  return std::move(collector.layouts);
}

}  // namespace baker::output
