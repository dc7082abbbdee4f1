// Reads the metadata that DXIL.rst, in dxc's documentation, specifies. It needs no library of dxc's, so a
// binary has the same reflection however it was made.
#include "compiler/reflect/reflect_dxil.hpp"

#include <algorithm>
#include <array>

#include "compiler/reflect/dxil_container.hpp"
#include "compiler/reflect/dxil_structs.hpp"
#include "compiler/reflect/layout_hash.hpp"

namespace baker {
namespace dxil {
namespace {

// In the order of `dx.resources`.
enum ResourceClass : uint8_t { srv, uav, cbv, sampler, class_count };
constexpr std::string_view register_kinds[] = {"t", "u", "b", "s"};

// The shapes of views that are not textures.
constexpr uint32_t typed_buffer = 10, raw_buffer = 11, structured_buffer = 12, texture_buffer = 15,
                   acceleration_structure = 16;

/// In the order of DXIL's shader kinds.
constexpr Stage stages[] = {Stage::frag,  Stage::vert,  Stage::geom,  Stage::tesc, Stage::tese,
                            Stage::comp,  Stage::lib,   Stage::rgen,  Stage::rint, Stage::rahit,
                            Stage::rchit, Stage::rmiss, Stage::rcall, Stage::mesh, Stage::task};

std::optional<Reflection::Image> image_of_shape(uint32_t shape) {
  switch (shape) {
    case 1: return Reflection::Image{"1D"};
    case 2: return Reflection::Image{"2D"};
    case 3: return Reflection::Image{.dimension = "2D", .multisampled = true};
    case 4: return Reflection::Image{"3D"};
    case 5: return Reflection::Image{"Cube"};
    case 6: return Reflection::Image{.dimension = "1D", .arrayed = true};
    case 7: return Reflection::Image{.dimension = "2D", .arrayed = true};
    case 8: return Reflection::Image{.dimension = "2D", .arrayed = true, .multisampled = true};
    case 9: return Reflection::Image{.dimension = "Cube", .arrayed = true};
    case typed_buffer: return Reflection::Image{"Buffer"};
    default: return std::nullopt;
  }
}

class DxilReflector {
 public:
  explicit DxilReflector(const LlvmModule& module) : module_(module), structs_(module) {}

  /// `entry` is an item of `dx.entryPoints`. With a `function`, only its resources count.
  Reflection run(Stage stage, std::string name, const Metadata& entry,
                 const LibraryFunction* function = nullptr) && {
    reflection_ = {.stage = stage, .entry = std::move(name), .dxil = true};
    add_resources(function);
    reflection_.structs = std::move(structs_.structs);
    const Metadata& signatures = module_.item(entry, 2);
    add_signature(module_.item(signatures, 0), reflection_.inputs, reflection_.builtin_inputs);
    add_signature(module_.item(signatures, 1), reflection_.outputs, reflection_.builtin_outputs);
    // The third has the patch constants, or the attributes of a mesh's primitives.
    const bool is_input = stage == Stage::tese;
    add_signature(module_.item(signatures, 2), is_input ? reflection_.inputs : reflection_.outputs,
                  is_input ? reflection_.builtin_inputs : reflection_.builtin_outputs, stage != Stage::mesh);
    add_workgroup(module_.item(entry, 4));
    reflection_.layout = layout_hash(reflection_, reflection_.structs.size());
    return std::move(reflection_);
  }

 private:
  uint32_t number(const Metadata& list, size_t position) const { return module_.item(list, position).number; }

  /// A record starts with an id, a symbol, a name, a space, a register and a count.
  void add_resources(const LibraryFunction* function) {
    const Metadata& lists = module_.item(module_.find("dx.resources"), 0);
    std::map<std::array<uint32_t, 4>, const Metadata*> sorted;
    for (uint32_t kind = 0; kind < class_count; ++kind) {
      const Metadata& list = module_.item(lists, kind);
      for (size_t at = 0; at < list.items.size(); ++at) {
        const Metadata& record = module_.item(list, at);
        if (function == nullptr ||
            std::ranges::count(function->resources, std::pair(kind, number(record, 0))) != 0)
          sorted[{number(record, 3), number(record, 4), kind, number(record, 0)}] = &record;
      }
    }
    for (const auto& [key, record] : sorted) add_resource(static_cast<ResourceClass>(key[2]), *record);
  }

  void add_resource(ResourceClass kind, const Metadata& record) {
    constexpr uint32_t unbounded = ~0U;
    Reflection::Descriptor descriptor{.field = {.name = module_.item(record, 2).text},
                                      .set = number(record, 3),
                                      .binding = number(record, 4),
                                      .count = number(record, 5) == unbounded ? 0 : number(record, 5),
                                      .register_kind = std::string(register_kinds[kind])};
    Reflection::Field& field = descriptor.field;
    const std::optional<uint32_t> symbol = module_.item(record, 1).type;
    if (!symbol) throw Malformed{};
    uint32_t type = *symbol;
    for (size_t depth = 0; module_.type(type).kind != LlvmType::Kind::structure; ++depth) {
      const LlvmType& outer = module_.type(type);
      if (outer.parts.empty() || depth > module_.types.size()) throw Malformed{};
      if (outer.kind == LlvmType::Kind::array) field.array.push_back({outer.count});
      type = outer.parts[0];
    }
    if (kind == sampler) {
      field.type = "sampler";
    } else if (kind == cbv) {
      field.type = "uniform_buffer";
      field.size = number(record, 6);
      field.structure = structs_.add_constant_buffer(type, field.name);
    } else {
      describe_view(descriptor, kind == uav, record, type);
    }
    reflection_.descriptors.push_back(std::move(descriptor));
  }

  void describe_view(Reflection::Descriptor& descriptor, bool is_writable, const Metadata& record,
                     uint32_t type) {
    constexpr uint32_t element_type_tag = 0, stride_tag = 1;
    Reflection::Field& field = descriptor.field;
    const uint32_t shape = number(record, 6);
    const Metadata& properties = module_.item(record, is_writable ? 10 : 8);
    descriptor.image = image_of_shape(shape);
    if (descriptor.image) {
      field.type = shape == typed_buffer ? (is_writable ? "storage_texel_buffer" : "uniform_texel_buffer")
                                         : (is_writable ? "storage_image" : "sampled_image");
      if (const Metadata* element = module_.tagged(properties, element_type_tag))
        descriptor.image->sampled_type = type_name(element->number);
    } else if (shape == raw_buffer || shape == structured_buffer || shape == texture_buffer) {
      field.type = "storage_buffer";
      descriptor.readonly = !is_writable;
      if (const Metadata* stride = module_.tagged(properties, stride_tag))
        field.structure = structs_.add_structured_buffer(type, stride->number);
      if (shape == texture_buffer) field.structure = structs_.add_constant_buffer(type, field.name);
    } else {
      field.type = shape == acceleration_structure ? "acceleration_structure" : "unknown";
    }
  }

  /// An element has an id, a semantic, a type, a system value, its indices, an interpolation, rows, columns,
  /// and the row and the column where it starts.
  void add_signature(const Metadata& elements, std::vector<Reflection::Field>& fields,
                     std::vector<std::string>& built_ins, bool is_patch = false) const {
    constexpr uint32_t arbitrary = 0, render_target = 16;
    for (size_t at = 0; at < elements.items.size(); ++at) {
      const Metadata& element = module_.item(elements, at);
      const std::string& semantic = module_.item(element, 1).text;
      if (number(element, 3) != arbitrary && number(element, 3) != render_target) {
        if (std::ranges::count(built_ins, semantic) == 0)
          built_ins.insert(std::ranges::upper_bound(built_ins, semantic), semantic);
        continue;
      }
      Reflection::Field& field = fields.emplace_back();
      field.name = semantic + std::to_string(number(module_.item(element, 4), 0));
      field.type = type_name(number(element, 2), number(element, 7));
      if (number(element, 6) > 1) field.array.push_back({number(element, 6)});
      field.location = number(element, 8);
      if (number(element, 9) != 0) field.component = number(element, 9);
      field.patch = is_patch;
    }
  }

  void add_workgroup(const Metadata& properties) {
    constexpr uint32_t threads_tag = 4, mesh_tag = 9, amplification_tag = 10;
    const Metadata* threads = module_.tagged(properties, threads_tag);
    for (const uint32_t tag : {mesh_tag, amplification_tag}) {
      if (const Metadata* state = module_.tagged(properties, tag)) threads = &module_.item(*state, 0);
    }
    if (threads == nullptr) return;
    reflection_.workgroup_size = {number(*threads, 0), number(*threads, 1), number(*threads, 2)};
    reflection_.workgroup_size_ids.assign(3, std::nullopt);
  }

  const LlvmModule& module_;
  StructTable structs_;
  Reflection reflection_;
};

/// Exported functions, and the nodes of a work graph, are not among them.
std::vector<Reflection> entries_of_library(std::string_view container, const LlvmModule& module) {
  const Metadata& entries = module.find("dx.entryPoints");
  std::vector<Reflection> reflections;
  for (const LibraryFunction& function : functions_in(container)) {
    if (function.shader_kind >= std::size(stages) || stages[function.shader_kind] == Stage::lib) continue;
    size_t at = 0;
    while (at < entries.items.size() &&
           module.item(module.item(entries, at), 1).text != function.mangled_name)
      ++at;
    reflections.push_back(DxilReflector(module).run(stages[function.shader_kind], function.name,
                                                    module.item(entries, at), &function));
  }
  return reflections;
}

Reflection reflect(std::string_view container) {
  const LlvmModule module = read_bitcode(bitcode_to_reflect(container));
  constexpr std::string_view profiles[] = {"ps", "vs", "gs", "hs", "ds", "cs", "lib", "",
                                           "",   "",   "",   "",   "",   "ms", "as"};
  const std::string& profile = module.item(module.item(module.find("dx.shaderModel"), 0), 0).text;
  const std::optional<size_t> kind = parse_name<size_t>(profiles, profile);
  if (!kind || profile.empty()) throw Malformed{};
  const Metadata& entry = module.item(module.find("dx.entryPoints"), 0);
  Reflection reflection = DxilReflector(module).run(stages[*kind], module.item(entry, 1).text, entry);
  reflection.pdb_name = pdb_name_in(container);
  if (reflection.stage == Stage::lib) reflection.entries = entries_of_library(container, module);
  return reflection;
}

}  // namespace
}  // namespace dxil

std::optional<Reflection> reflect_dxil(std::string_view container) try {
  return dxil::reflect(container);
} catch (const dxil::Malformed&) {
  return std::nullopt;
}

}  // namespace baker
