// What a module shows to the engine that runs it. docs/reflection.md explains each member.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/shader_kinds.hpp"

namespace baker::ir {

class DeclaredNames;
class Module;

/// Its names are views of the words that the module was read from.
struct ShaderInterface {
  using Number = std::optional<uint32_t>;

  struct Dimension {
    uint32_t length = 0;  ///< By the defaults of `constant_ids`. Zero for a runtime array.
    Number stride;
    std::vector<uint32_t> constant_ids;
  };

  /// A variable or a member of a struct.
  struct Field {
    std::string_view name;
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
  };

  struct Struct {
    std::string_view name;
    Number size;
    std::vector<Field> members;
  };

  struct Image {
    std::string_view dimension;
    std::string sampled_type;
    std::string_view format;  ///< Empty if the shader states none.
    bool arrayed = false;
    bool multisampled = false;
    bool depth = false;
  };

  struct Descriptor {
    Field field;  ///< Its type is the descriptor type.
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;
    std::optional<Image> image;
    Number input_attachment;
    bool readonly = false;
    bool writeonly = false;
  };

  /// The inputs or the outputs.
  struct Side {
    std::vector<Field> variables;
    std::vector<std::string_view> built_ins;
  };

  struct Extent {
    uint32_t size = 1;
    Number constant_id;
  };

  struct Constant {
    uint32_t id = 0;
    std::string_view name;
    std::string type;
    std::string value;  ///< As JSON.
  };

  Stage stage = Stage::vert;
  std::string entry;
  std::vector<Descriptor> descriptors;
  std::vector<Field> push_constants;
  std::vector<Field> shader_records;
  std::vector<Field> uniforms;  ///< OpenGL's, outside any block.
  Side inputs;
  Side outputs;
  std::optional<std::array<Extent, 3>> workgroup;
  std::vector<Constant> constants;
  std::vector<Struct> structs;
  size_t resource_structs = 0;  ///< How many, at the start of `structs`, are not just inputs and outputs.
};

/// Of the first entry point. Folds the defaults of specialization constants, which adds constants to the
/// module. Throws `BrokenInvariant`.
ShaderInterface interface_of(Module& module, const DeclaredNames& names);

}  // namespace baker::ir
