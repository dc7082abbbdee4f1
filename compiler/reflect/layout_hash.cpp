// Names are hashed too, since only they show that two floats have changed places.
#include "compiler/reflect/layout_hash.hpp"

#include "support/serialize.hpp"

namespace baker {

Hash layout_hash(const Reflection& reflection, size_t resource_structs) {
  serialization::ByteWriter writer;
  const auto add = [&](const auto&... values) { (writer(values), ...); };
  const auto add_fields = [&](const std::vector<Reflection::Field>& fields) {
    add(uint64_t{fields.size()});
    for (const Reflection::Field& each : fields) {
      add(each.name, each.type, each.structure, each.offset, each.size, each.matrix_stride, each.row_major,
          each.location, uint64_t{each.array.size()});
      for (const Reflection::Dimension& dimension : each.array) add(dimension.length, dimension.stride);
    }
  };
  add(uint64_t{reflection.descriptors.size()});
  for (const Reflection::Descriptor& each : reflection.descriptors) {
    add(each.field.name, each.set, each.binding, each.field.type, each.count, each.field.structure,
        each.field.offset);
    if (reflection.dxil) add(each.register_kind);
  }
  add_fields(reflection.push_constants);
  add_fields(reflection.shader_records);
  add_fields(reflection.uniforms);
  for (const Reflection::Struct& each : std::span(reflection.structs).first(resource_structs))
    add_fields(each.members);
  return hash_bytes(writer.bytes);
}

}  // namespace baker
