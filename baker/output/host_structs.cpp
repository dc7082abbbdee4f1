// A reflection gives offsets and strides, so no packing rule is needed here. What it leaves open is a
// struct's size, and C has one size for all uses. Three passes choose it: inner structs first for the size
// that each would like, outer structs first for the room that each has, and inner structs first again for the
// members.
#include "baker/output/host_structs.hpp"

#include <algorithm>

namespace baker::output {
namespace {

constexpr uint64_t unlimited = UINT64_MAX;
/// Direct3D and OpenGL take uniform buffers in multiples of this size.
constexpr uint64_t uniform_block_granularity = 16;

struct HostScalar {
  std::string_view glsl_name;
  std::string_view glsl_prefix;  ///< Of its vectors and matrices.
  std::string_view c_name;
  uint64_t size;
};

constexpr HostScalar host_scalars[] = {
    {"float", "", "float", 4},        {"double", "d", "double", 8},       {"float16_t", "f16", "uint16_t", 2},
    {"int", "i", "int32_t", 4},       {"uint", "u", "uint32_t", 4},       {"int8_t", "i8", "int8_t", 1},
    {"uint8_t", "u8", "uint8_t", 1},  {"int16_t", "i16", "int16_t", 2},   {"uint16_t", "u16", "uint16_t", 2},
    {"int64_t", "i64", "int64_t", 8}, {"uint64_t", "u64", "uint64_t", 8}, {"pointer", "u64", "uint64_t", 8}};

uint64_t round_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// A member as a multidimensional array of leaves, which are scalars or structs.
struct Shape {
  std::string_view scalar;  ///< Empty for a struct.
  uint64_t scalar_size = 0;
  std::vector<Extent> extents;  ///< Those of the array, then a matrix's vectors, then a vector's components.
  bool has_components = false;

  bool is_empty() const { return std::ranges::count(extents, uint64_t{0}, &Extent::length) != 0; }
  /// With the padding after the last element.
  uint64_t padded_size(uint64_t leaf_size) const {
    if (is_empty()) return 0;
    return extents.empty() ? leaf_size : extents.front().length * extents.front().stride;
  }
  uint64_t last_leaf_offset() const {
    uint64_t offset = 0;
    for (const Extent& each : extents) offset += (each.length - 1) * each.stride;
    return offset;
  }
};

Shape bytes(uint64_t count) { return {"uint8_t", 1, {{count, 1}}, true}; }

Shape shape_of(const BlockMember& member) {
  if (member.nested) return {.extents = member.array};
  for (const HostScalar& scalar : host_scalars) {
    Shape shape{scalar.c_name, scalar.size, member.array};
    std::string_view type = member.type;
    if (type == scalar.glsl_name) return shape;
    if (!type.starts_with(scalar.glsl_prefix)) continue;
    type.remove_prefix(scalar.glsl_prefix.size());
    if (type.size() < 4 || !(type.starts_with("vec") || type.starts_with("mat"))) continue;
    // The forms are "vec3", "mat3" and "mat2x3", which has two columns and three rows.
    auto vectors = static_cast<uint64_t>(type[3] - '0');
    auto components = static_cast<uint64_t>(type.back() - '0');
    if (member.row_major) std::swap(vectors, components);
    if (type.starts_with("mat")) shape.extents.push_back({vectors, member.matrix_stride});
    shape.extents.push_back({components, scalar.size});
    shape.has_components = true;
    return shape;
  }
  return bytes(member.opaque_size);
}

/// A stride becomes the length of the next dimension, so an std140 `vec3[8]` is a `float[8][4]`. Returns
/// nothing for strides that no C array has.
std::optional<HostMember> declare(const BlockMember& source, const Shape& shape, uint64_t leaf_size) {
  HostMember member{&source, shape.scalar, {}, source.offset, shape.padded_size(leaf_size)};
  uint64_t room = member.size;
  for (const auto& [length, stride] : shape.extents) {
    if (stride < leaf_size || room % stride != 0 || room / stride < length) return std::nullopt;
    member.lengths.push_back(room / stride);
    room = stride;
  }
  if (shape.scalar.empty()) {
    member.element_padding = room - leaf_size;
  } else if (room != leaf_size) {
    if (room % leaf_size != 0) return std::nullopt;
    member.lengths.push_back(room / leaf_size);
  }
  return member;
}

/// Declares all elements but the last as one flat array, and then the last without its padding.
void add_split(std::vector<HostMember>& members, const BlockMember& source, const Shape& shape,
               uint64_t leaf_size) {
  Shape last = shape;
  last.extents.erase(last.extents.begin(), last.extents.end() - (shape.has_components ? 1 : 0));
  const uint64_t stride = shape.extents[shape.extents.size() - last.extents.size() - 1].stride;
  const uint64_t last_offset = shape.last_leaf_offset() - last.last_leaf_offset();
  Shape others = last;
  others.extents.insert(others.extents.begin(), {last_offset / stride, stride});
  if (last_offset != 0) members.push_back(declare(source, others, leaf_size).value());
  HostMember& added = members.emplace_back(declare(source, last, leaf_size).value());
  added.offset += last_offset;
  added.is_last_element = last_offset != 0;
}

void add_member(std::vector<HostMember>& members, const BlockMember& source, const Shape& shape,
                uint64_t leaf_size, uint64_t room) {
  if (shape.is_empty() || room == 0) return members.push_back({.source = &source, .offset = source.offset});
  const std::optional<HostMember> whole = declare(source, shape, leaf_size);
  if (whole && whole->size <= room) return members.push_back(*whole);
  const uint64_t used = shape.last_leaf_offset() + leaf_size;
  if (whole && used <= room) return add_split(members, source, shape, leaf_size);
  members.push_back(declare(source, bytes(std::min(used, room)), 1).value());
}

/// The bytes from a member's offset to the next member, or to the end of the struct.
uint64_t room_of(const BlockLayout& layout, size_t member, uint64_t struct_size) {
  const uint64_t next = member + 1 < layout.members.size() ? layout.members[member + 1].offset : struct_size;
  const uint64_t end = std::min(next, struct_size);
  return end - std::min(end, layout.members[member].offset);
}

struct SizeLimits {
  uint64_t min = 0;  ///< The end of the last leaf.
  uint64_t preferred = 0;
  uint64_t max = unlimited;
  uint64_t alignment = 1;  ///< Without `#pragma pack`.
};

/// An element of an array prefers the array's stride, and any other struct a multiple of its alignment.
std::vector<SizeLimits> size_limits(std::span<const BlockLayout> layouts) {
  std::vector<SizeLimits> all(layouts.size());
  for (const BlockLayout& layout : layouts) {
    for (const BlockMember& member : layout.members) {
      if (member.nested && !member.array.empty())
        all[*member.nested].max = std::min(all[*member.nested].max, member.array.back().stride);
    }
  }
  for (size_t at = 0; at < layouts.size(); ++at) {
    const BlockLayout& layout = layouts[at];
    SizeLimits& limits = all[at];
    for (const BlockMember& member : layout.members) {
      const Shape shape = shape_of(member);
      const uint64_t size = shape.scalar_size;
      const SizeLimits leaf = member.nested ? all[*member.nested] : SizeLimits{size, size, size, size};
      const uint64_t used = shape.is_empty() ? 0 : shape.last_leaf_offset() + leaf.min;
      limits.min = std::max(limits.min, member.offset + used);
      limits.preferred = std::max(limits.min, member.offset + shape.padded_size(leaf.preferred));
      limits.alignment = std::max(limits.alignment, leaf.alignment);
    }
    const uint64_t granularity = layout.is_uniform_block ? uniform_block_granularity : limits.alignment;
    limits.preferred = limits.max != unlimited ? limits.max : round_up(limits.preferred, granularity);
    // Pushing more bytes than the range has is invalid, so `sizeof` must be the range's end.
    if (layout.push_size != 0)
      limits.preferred = limits.max = std::min(limits.max, layout.push_offset + layout.push_size);
  }
  return all;
}

std::vector<uint64_t> choose_sizes(std::span<const BlockLayout> layouts) {
  std::vector<SizeLimits> limits = size_limits(layouts);
  std::vector<uint64_t> sizes(layouts.size());
  for (size_t at = layouts.size(); at-- > 0;) {
    sizes[at] = std::max({uint64_t{1}, limits[at].min, std::min(limits[at].preferred, limits[at].max)});
    for (size_t each = 0; each < layouts[at].members.size(); ++each) {
      const BlockMember& member = layouts[at].members[each];
      const Shape shape = shape_of(member);
      if (!member.nested || shape.is_empty()) continue;
      const uint64_t room = room_of(layouts[at], each, sizes[at]);
      uint64_t& max = limits[*member.nested].max;
      max = std::min(max, room - std::min(room, shape.last_leaf_offset()));
    }
  }
  return sizes;
}

/// Finds the highest alignment at which the compiler adds no padding of its own.
void choose_alignment(HostStruct& host, std::span<const HostStruct> inner) {
  uint64_t natural = 1;
  uint64_t allowed = uniform_block_granularity;
  for (const HostMember& member : host.members) {
    if (member.size == 0) continue;
    const uint64_t alignment =
        member.scalar.empty() ? inner[member.source->nested.value()].alignment
                              : std::ranges::find(host_scalars, member.scalar, &HostScalar::c_name)->size;
    natural = std::max(natural, alignment);
    while ((member.offset | member.element_padding) % std::min(alignment, allowed) != 0) allowed /= 2;
  }
  while (host.size % std::min(natural, allowed) != 0) allowed /= 2;
  host.alignment = std::min(natural, allowed);
  host.is_packed = allowed < natural;
}

}  // namespace

std::vector<HostStruct> host_structs(std::span<const BlockLayout> layouts) {
  const std::vector<uint64_t> sizes = choose_sizes(layouts);
  std::vector<HostStruct> structs;
  for (size_t at = 0; at < layouts.size(); ++at) {
    HostStruct host{.size = sizes[at]};
    for (size_t each = 0; each < layouts[at].members.size(); ++each) {
      const BlockMember& member = layouts[at].members[each];
      const Shape shape = shape_of(member);
      add_member(host.members, member, shape, member.nested ? sizes[*member.nested] : shape.scalar_size,
                 room_of(layouts[at], each, host.size));
    }
    choose_alignment(host, structs);
    structs.push_back(std::move(host));
  }
  return structs;
}

}  // namespace baker::output
