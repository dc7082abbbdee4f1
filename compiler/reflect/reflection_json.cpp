// Each `describe` lists the JSON members of one struct, in order. The printer and the parser both follow
// those lists, so they cannot disagree.
#include "compiler/reflect/reflection_json.hpp"

#include <concepts>

#include "support/json.hpp"

namespace baker {
namespace {

/// `Type`, which is const when printing.
template <class T, class Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

void describe(auto& json, Is<Reflection::Dimension> auto& dimension) {
  json.required("length", dimension.length);
  json.optional("stride", dimension.stride);
  json.optional("constant_ids", dimension.constant_ids);
}

void describe(auto& json, Is<Reflection::Field> auto& field) {
  json.required("name", field.name);
  json.required("type", field.type);
  json.optional("struct", field.structure);
  json.optional("offset", field.offset);
  json.optional("size", field.size);
  json.optional("array", field.array);
  json.optional("matrix_stride", field.matrix_stride);
  json.optional("row_major", field.row_major);
  json.optional("location", field.location);
  json.optional("component", field.component);
  json.optional("index", field.index);
  json.optional("patch", field.patch);
  json.optional("per_vertex", field.per_vertex);
  json.optional("unused", field.unused);
}

void describe(auto& json, Is<Reflection::Struct> auto& structure) {
  json.required("name", structure.name);
  json.optional("size", structure.size);
  json.required("members", structure.members);
}

void describe(auto& json, Is<Reflection::Image> auto& image) {
  json.required("dim", image.dimension);
  json.required("sampled_type", image.sampled_type);
  json.optional("format", image.format);
  json.optional("arrayed", image.arrayed);
  json.optional("multisampled", image.multisampled);
  json.optional("depth", image.depth);
}

void describe(auto& json, Is<Reflection::Descriptor> auto& descriptor) {
  describe(json, descriptor.field);
  json.required("set", descriptor.set);
  json.required("binding", descriptor.binding);
  json.optional("register", descriptor.register_kind);
  json.required("count", descriptor.count);
  json.optional("image", descriptor.image);
  json.optional("input_attachment", descriptor.input_attachment);
  json.optional("readonly", descriptor.readonly);
  json.optional("writeonly", descriptor.writeonly);
}

void describe(auto& json, Is<Reflection::Constant> auto& constant) {
  json.required("id", constant.id);
  json.required("name", constant.name);
  json.required("type", constant.type);
  json.default_value(constant.default_value);
}

void describe(auto& json, Is<Reflection::NativeBinding> auto& binding) {
  json.required("source", binding.source);
  json.optional("set", binding.set);
  json.optional("binding", binding.binding);
  json.optional("sampler_set", binding.sampler_set);
  json.optional("sampler_binding", binding.sampler_binding);
  json.required("name", binding.name);
  json.required("kind", binding.kind);
  json.optional("slot", binding.slot);
  json.optional("space", binding.space);
  json.required("count", binding.count);
}

void describe(auto& json, Is<Reflection::Native> auto& native) {
  json.required("format", native.format);
  json.required("version", native.version);
  json.required("entry", native.entry);
  json.required("bindings", native.bindings);
}

void describe(auto& json, Is<Reflection> auto& reflection) {
  json.required("layout", reflection.layout);
  json.required("stage", reflection.stage);
  json.required("entry", reflection.entry);
  json.optional("incomplete", reflection.incomplete);
  if (reflection.incomplete) return;
  json.required("descriptors", reflection.descriptors);
  json.required("push_constants", reflection.push_constants);
  json.optional("shader_records", reflection.shader_records);
  json.optional("uniforms", reflection.uniforms);
  json.required("inputs", reflection.inputs);
  json.required("outputs", reflection.outputs);
  json.required("builtin_inputs", reflection.builtin_inputs);
  json.required("builtin_outputs", reflection.builtin_outputs);
  json.optional("workgroup_size", reflection.workgroup_size);
  json.optional("workgroup_size_ids", reflection.workgroup_size_ids);
  json.required("specialization_constants", reflection.specialization_constants);
  json.required("structs", reflection.structs);
  json.optional("dxil", reflection.dxil);
  json.optional("pdb_name", reflection.pdb_name);
  json.optional("entries", reflection.entries);
  json.optional("native", reflection.native);
}

/// Counts the members that `ObjectPrinter` will add, because growing an ordered object copies its members.
struct MemberCounter {
  size_t count = 0;

  void required(const char*, const auto&) { ++count; }
  void optional(const char*, const auto& value) { count += is_present(value); }
  void default_value(const std::string&) { ++count; }

  static bool is_present(const auto& value) {
    if constexpr (requires { value.empty(); }) {
      return !value.empty();
    } else {
      return static_cast<bool>(value);
    }
  }
};

struct ObjectPrinter {
  Json::object_t& members;

  void required(const char* name, const auto& value) { members.emplace_back(name, print(value)); }
  void optional(const char* name, const auto& value) {
    if (MemberCounter::is_present(value)) required(name, value);
  }
  /// `insert_defaults` replaces the null.
  void default_value(const std::string&) { members.emplace_back("default", nullptr); }

  static Json print(Stage stage) { return name_of(stage); }

  template <class T>
  static Json print(const std::optional<T>& value) {
    return value ? print(*value) : Json();
  }

  template <class T>
  static Json print(const std::vector<T>& items) {
    Json::array_t list;
    list.reserve(items.size());
    for (const T& item : items) list.push_back(print(item));
    return list;
  }

  template <class T>
  static Json print(const T& value) {
    if constexpr (std::is_constructible_v<Json, T>) {
      return value;
    } else {
      MemberCounter counter;
      describe(counter, value);
      Json::object_t object;
      object.reserve(counter.count);
      ObjectPrinter printer{object};
      describe(printer, value);
      return object;
    }
  }
};

/// The library prints every float as a double, so 0.1f would become 0.10000000149011612 and 2 would become
/// 2.0, and it cannot be given a number as text. Quotes in strings are escaped, so only a key can match.
void insert_defaults(std::string& text, const Reflection& reflection, size_t& at) {
  constexpr std::string_view key = R"("default":)";
  for (const Reflection::Constant& constant : reflection.specialization_constants) {
    at = text.find(key, at) + key.size();
    const std::string& value = constant.default_value;
    const bool is_finite = value != "inf" && value != "-inf" && value != "nan";
    if (!value.empty()) text.replace(at, std::size("null") - 1, is_finite ? value : Json(value).dump());
  }
  for (const Reflection& entry : reflection.entries) insert_defaults(text, entry, at);
}

/// Throws on a member that is missing or has the wrong type.
struct ObjectParser {
  const Json& members;

  void required(const char* name, auto& value) { parse(members.at(name), value); }
  void optional(const char* name, auto& value) {
    if (const auto found = members.find(name); found != members.end()) parse(*found, value);
  }

  void default_value(std::string& text) {
    const Json& value = members.at("default");
    if (value.is_string()) {
      value.get_to(text);
    } else if (value.is_number_float()) {
      text = fmt::format("{}", value.get<double>());
    } else if (!value.is_null()) {
      // The library reads -0 as a signed zero, and 0 as an unsigned one.
      text = value == 0 && !value.is_number_unsigned() ? "-0" : value.dump();
    }
  }

  static void parse(const Json& json, Stage& stage) {
    stage = parse_name<Stage>(stage_names, json.get<std::string>()).value();
  }
  static void parse(const Json& json, Hash& hash) { hash = Hash::from_hex(json.get<std::string>()).value(); }

  template <class T>
  static void parse(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) parse(json, value.emplace(T{}));
  }

  template <class T>
  static void parse(const Json& json, std::vector<T>& items) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) parse(item, items.emplace_back());
  }

  template <class T>
  static void parse(const Json& json, T& value) {
    if constexpr (std::is_constructible_v<Json, T>) {
      json.get_to(value);
    } else {
      ObjectParser parser{json};
      describe(parser, value);
    }
  }
};

}  // namespace

std::string print_reflection(const Reflection& reflection) {
  std::string text = ObjectPrinter::print(reflection).dump(-1, ' ', false, Json::error_handler_t::replace);
  size_t at = 0;
  insert_defaults(text, reflection, at);
  return text;
}

Result<Reflection> parse_reflection(std::string_view json) {
  try {
    Reflection reflection;
    ObjectParser::parse(Json::parse(json), reflection);
    return reflection;
  } catch (const Json::exception& error) {
    return fail("a reflection is damaged: {}", error.what());
  } catch (const std::bad_optional_access&) {
    return fail("a reflection is damaged: its stage or its layout hash is not valid");
  }
}

}  // namespace baker
