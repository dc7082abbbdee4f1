#include "compiler/translate/slots.hpp"

namespace baker::cross {
namespace {

/// Where each set starts, in quarters of a table's range. Most shaders use one or two sets, and those two get
/// the most room.
constexpr uint32_t first_quarter_of_set[] = {0, 2, 3, 1};
/// Vulkan promises no set with this number, so it holds what belongs to no set.
constexpr uint32_t spare_space = 8;

uint32_t number_in(std::string_view digits) { return static_cast<uint32_t>(std::stoul(std::string(digits))); }

std::string describe(const NativeBinding& binding) {
  if (!binding.set || !binding.binding) return binding.name;
  return fmt::format("{} (set {}, binding {}{})", binding.name, *binding.set, *binding.binding,
                     binding.count > 1 ? fmt::format(", {} elements", binding.count) : "");
}

}  // namespace

char register_kind_of(const Descriptor& descriptor) {
  const std::string& type = descriptor.field.type;
  if (type == "uniform_buffer") return 'b';
  if (type == "sampler") return 's';
  if (type == "storage_buffer") return descriptor.readonly ? 't' : 'u';
  return type.starts_with("storage_") ? 'u' : 't';
}

std::optional<uint32_t> Slots::chosen_for(std::string_view name) const {
  for (const std::string_view each : shader_.options().slots) {
    const size_t equals = each.find('=');
    if (each.substr(0, equals) == name) return number_in(each.substr(equals + 1));
  }
  return std::nullopt;
}

uint32_t Slots::without_shift(const Descriptor& descriptor) const {
  const auto& [bases, by_space] = shader_.job.shifts;
  const char kind = register_kind_of(descriptor);
  uint32_t shift = kind == 'b'   ? bases.ubo
                   : kind == 't' ? bases.texture
                   : kind == 's' ? bases.sampler
                                 : bases.uav;
  for (const SpaceShift& each : by_space) {
    if (each.space == descriptor.set && each.kind == kind) shift = each.shift;
  }
  // No shift is added to a binding that [[vk::binding]] gives.
  return descriptor.binding >= shift ? descriptor.binding - shift : descriptor.binding;
}

size_t Slots::add(const SlotTable& table, const Descriptor& descriptor) {
  const char kind = shader_.job.language == Language::hlsl ? register_kind_of(descriptor) : '\0';
  const std::vector<std::string>& set_slots = shader_.options().set_slots;
  uint32_t slot = without_shift(descriptor);
  if (const std::optional<uint32_t> chosen = chosen_for(descriptor.field.name)) {
    slot = *chosen;
  } else if (!table.has_spaces && descriptor.set < set_slots.size()) {
    slot += number_in(set_slots[descriptor.set]);
  } else if (!table.has_spaces) {
    const size_t turn = descriptor.set + (table.registers.contains(kind) ? table.registers.find(kind) : 0);
    slot = (first_quarter_of_set[turn % 4] * table.range / 4 + slot) % table.range;
  }
  shader_.native.bindings.push_back({.source = "descriptor",
                                     .set = descriptor.set,
                                     .binding = descriptor.binding,
                                     .name = descriptor.field.name,
                                     .kind = std::string(table.kind),
                                     .slot = slot,
                                     .space = table.has_spaces ? std::optional(descriptor.set) : std::nullopt,
                                     .count = descriptor.count});
  placements_.push_back({&table, kind});
  return placements_.size() - 1;
}

size_t Slots::add_buffer(const SlotTable& table, const char* source, std::string name, uint32_t slot) {
  shader_.native.bindings.push_back({.source = source,
                                     .name = std::move(name),
                                     .kind = std::string(table.kind),
                                     .slot = slot,
                                     .space = table.has_spaces ? std::optional(spare_space) : std::nullopt});
  placements_.push_back({&table});
  return placements_.size() - 1;
}

size_t Slots::add_push_constants(const SlotTable& table) {
  return add_buffer(table, "push_constants", "the push constants",
                    shader_.options().push_constant_slot.value_or(table.range));
}

size_t Slots::add_auxiliary(const SlotTable& table, const char* source) {
  return add_buffer(table, source, source, chosen_for(source).value_or(table.range + 1));
}

void Slots::remove_last() {
  shader_.native.bindings.pop_back();
  placements_.pop_back();
}

uint32_t Slots::first_alias_of(size_t position) const {
  const std::vector<NativeBinding>& all = shader_.native.bindings;
  const auto is_alias = [&](const NativeBinding& each) { return each.overlaps(all[position]); };
  return static_cast<uint32_t>(std::ranges::find_if(all, is_alias) - all.begin());
}

Result<void> Slots::check(bool allows_aliases) const {
  const std::vector<NativeBinding>& all = shader_.native.bindings;
  for (size_t at = 0; at < placements_.size(); ++at) {
    const NativeBinding& one = all[at];
    const SlotTable& table = *placements_[at].table;
    const uint32_t slot = one.slot.value_or(0);
    if (uint64_t{slot} + one.count > table.limit) {
      return fail("{} would start at {}{}, and the last is {}; move it with 'slots' or 'set_slots'",
                  describe(one), table.noun, slot, table.limit - 1);
    }
    for (size_t earlier = 0; earlier < at; ++earlier) {
      const NativeBinding& other = all[earlier];
      const bool is_alias = one.has_resource_of(other) && one.slot == other.slot &&
                            placements_[at].register_kind == placements_[earlier].register_kind;
      if (!one.overlaps(other) || (is_alias && allows_aliases)) continue;
      return fail("{} and {} would both take {}{}; move one with 'slots'{}", describe(other), describe(one),
                  table.noun, std::max(slot, other.slot.value_or(0)),
                  one.set != other.set ? " or 'set_slots'" : "");
    }
  }
  return {};
}

}  // namespace baker::cross
