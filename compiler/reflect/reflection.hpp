// What an engine must know to bind a shader. docs/reflection.md explains each member.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "support/hash.hpp"
#include "support/shader_kinds.hpp"

namespace baker {

struct Reflection {
  using Number = std::optional<uint32_t>;

  struct Dimension {
    uint32_t length = 0;  ///< With `constant_ids` at their defaults. Zero for a runtime array.
    Number stride;
    std::vector<uint32_t> constant_ids;

    bool operator==(const Dimension&) const = default;
  };

  /// A variable or a member of a struct.
  struct Field {
    std::string name;
    std::string type;              ///< Of one element, if it is an array.
    Number structure;              ///< A position in `structs`: the type itself, or what it points to.
    std::vector<Dimension> array;  ///< Outermost first.
    Number offset;
    Number size;
    Number matrix_stride;
    bool row_major = false;
    Number location;
    Number component;
    Number index;
    bool patch = false;
    bool per_vertex = false;
    bool unused = false;

    bool operator==(const Field&) const = default;
  };

  struct Struct {
    std::string name;
    Number size;
    std::vector<Field> members;

    bool operator==(const Struct&) const = default;
  };

  struct Image {
    std::string dimension;
    std::string sampled_type;
    std::string format;  ///< Empty if the shader states none.
    bool arrayed = false;
    bool multisampled = false;
    bool depth = false;

    bool operator==(const Image&) const = default;
  };

  struct Descriptor {
    Field field;  ///< Its type is the descriptor type.
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;  ///< Zero when unbounded.
    std::optional<Image> image;
    Number input_attachment;
    bool readonly = false;
    bool writeonly = false;
    std::string register_kind;  ///< In DXIL: "b", "t", "s" or "u". The set is then the space, and the binding
                                ///< the register.

    bool operator==(const Descriptor&) const = default;
  };

  struct Constant {
    uint32_t id = 0;
    std::string name;
    std::string type;
    std::string default_value;  ///< Such as "true", "-3", "0.1", "inf" or "nan". Empty if it is unknown.

    bool operator==(const Constant&) const = default;
  };

  /// Where another API finds a resource.
  struct NativeBinding {
    /// "descriptor", "push_constants", or one that the translation has added: "buffer_sizes" or
    /// "workgroup_count".
    std::string source;
    Number set;  ///< Of a descriptor, like the binding.
    Number binding;
    Number sampler_set;  ///< In OpenGL, of the separate sampler that the texture is combined with.
    Number sampler_binding;
    std::string name;  ///< In the translated code.
    std::string kind;  ///< The table that the slot is in, such as "texture", "t" or "uniform_block".
    Number slot;       ///< Empty for OpenGL's plain uniforms.
    Number space;
    uint32_t count = 1;  ///< Zero when unbounded.

    bool has_resource_of(const NativeBinding& other) const {
      return source == other.source && set == other.set && binding == other.binding &&
             sampler_set == other.sampler_set && sampler_binding == other.sampler_binding;
    }
    /// Whether the two take a slot in common.
    bool overlaps(const NativeBinding& other) const {
      if (!slot || !other.slot || kind != other.kind || space != other.space) return false;
      const auto& [first, second] = *slot <= *other.slot ? std::tie(*this, other) : std::tie(other, *this);
      return first.count == 0 || second.slot < first.slot.value_or(0) + first.count;
    }
    bool operator==(const NativeBinding&) const = default;
  };

  /// What a translation adds.
  struct Native {
    std::string format;
    std::string version;
    std::string entry;
    std::vector<NativeBinding> bindings;

    bool operator==(const Native&) const = default;
  };

  Hash layout;  ///< Changes when a descriptor, a push constant or a member of their blocks does.
  Stage stage = Stage::vert;
  std::string entry;
  bool incomplete = false;  ///< The binary could not be read, so the members below are empty.
  std::vector<Descriptor> descriptors;
  std::vector<Field> push_constants;
  std::vector<Field> shader_records;
  std::vector<Field> uniforms;  ///< OpenGL's, outside any block.
  std::vector<Field> inputs;
  std::vector<Field> outputs;
  std::vector<std::string> builtin_inputs;
  std::vector<std::string> builtin_outputs;
  std::vector<uint32_t> workgroup_size;    ///< X, Y and Z. Empty in a stage without workgroups.
  std::vector<Number> workgroup_size_ids;  ///< For each size, the specialization constant that sets it.
  std::vector<Constant> specialization_constants;
  std::vector<Struct> structs;
  bool dxil = false;
  std::string pdb_name;             ///< The file name by which a debugger looks for the PDB.
  std::vector<Reflection> entries;  ///< Of a library, whose own resources are those of all of them together.
  std::optional<Native> native;

  bool operator==(const Reflection&) const = default;
};

/// For code that cannot be read. Its layout hash changes whenever the code does.
inline Reflection incomplete_reflection(Stage stage, std::string entry, std::string_view code) {
  return {.layout = hash_bytes(code), .stage = stage, .entry = std::move(entry), .incomplete = true};
}

}  // namespace baker
