// Expands a built-in function's signatures into overloads, when a shader first calls it.
//
// A signature is "result = parameter, parameter", and `|` separates several. A type is a base and a shape:
// - The base is a scalar type, or T for each of the row's generic types. S and U are the signed and the
//   unsigned integer of T's width.
// - The shape is `*` for one to four components, `#` for two to four, `x3` for three, or `x4x3` for four
//   columns of three. C and R stand for each of 2, 3 and 4.
// `out`, `inout` and a precision may come before a type.
#include <mutex>

#include "compiler/glsl/built_ins/functions.hpp"

namespace baker::glsl {
namespace {

constexpr std::pair<std::string_view, Basic> bases[] = {
    {"float", Basic::float32},  {"int", Basic::int32},   {"uint", Basic::uint32}, {"bool", Basic::boolean},
    {"double", Basic::float64}, {"f16", Basic::float16}, {"i8", Basic::int8},     {"u8", Basic::uint8},
    {"i16", Basic::int16},      {"u16", Basic::uint16},  {"i64", Basic::int64},   {"u64", Basic::uint64}};

/// The common types come first, so that a call finds its overload early.
constexpr Basic generic_order[] = {Basic::float32, Basic::int32,   Basic::uint32, Basic::boolean,
                                   Basic::float16, Basic::float64, Basic::int8,   Basic::uint8,
                                   Basic::int16,   Basic::uint16,  Basic::int64,  Basic::uint64};

constexpr Type sampler_type(Dimension dimension, bool is_arrayed) {
  Type type = simple_type(Basic::sampler);
  type.image = {.dimension = dimension, .is_arrayed = is_arrayed};
  return type;
}

Type float_array(uint32_t rows, uint32_t length) {
  Type type = *numeric(Basic::float32, rows);
  type.contents |= holds::array;
  type.element = numeric(Basic::float32, rows);
  type.length = {length};
  return type;
}

/// The types that are not numeric. Null for another word.
const Type* named_type(std::string_view word) {
  static const std::pair<std::string_view, Type> types[] = {
      {"scene", simple_type(Basic::acceleration_structure)},
      {"query", simple_type(Basic::ray_query)},
      {"hit", simple_type(Basic::hit_object)},
      {"counter", simple_type(Basic::atomic_counter)},
      {"triangle", float_array(3, 3)},
      {"ends", float_array(3, 2)},
      {"radii", float_array(1, 2)},
      {"sampler2D", sampler_type(Dimension::d2, false)},
      {"sampler1DArray", sampler_type(Dimension::d1, true)},
      {"sampler2DArray", sampler_type(Dimension::d2, true)},
  };
  const auto* found = std::ranges::find(types, word, &std::pair<std::string_view, Type>::first);
  return found != std::end(types) ? &found->second : word == "void" ? &void_type : nullptr;
}

/// What a signature's letters stand for in one overload.
struct Instance {
  Basic generic = Basic::float32;
  uint32_t components = 1, columns = 2, rows = 2;
};

/// Removes the text up to a separator, and returns it without spaces around it.
std::string_view take_until(std::string_view& text, char separator) {
  std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  taken.remove_prefix(std::min(taken.find_first_not_of(' '), taken.size()));
  return taken.substr(0, taken.find_last_not_of(' ') + 1);
}

const Type* type_of(std::string_view word, const Instance& instance) {
  if (const Type* named = named_type(word)) return named;
  const std::string_view base = word.substr(0, word.find_first_of("*#x")), shape = word.substr(base.size());
  const Basic basic =
      base == "T"        ? instance.generic
      : base.size() == 1 ? integer_of(bits_of(instance.generic), base == "S")
                         : std::ranges::find(bases, base, &std::pair<std::string_view, Basic>::first)->second;
  const auto size = [&](char letter) {
    return letter == 'C'   ? instance.columns
           : letter == 'R' ? instance.rows
                           : static_cast<uint32_t>(letter - '0');
  };
  if (shape.size() < 2) return numeric(basic, shape.empty() ? 1 : instance.components);
  return shape.size() == 2 ? numeric(basic, size(shape[1])) : numeric(basic, size(shape[3]), size(shape[1]));
}

Parameter parameter_in(std::string_view text, const Instance& instance) {
  Parameter parameter;
  while (text.contains(' ')) {
    const std::string_view word = take_until(text, ' ');
    if (word.ends_with("out")) {
      parameter.storage = word == "out" ? Storage::out : Storage::inout;
    } else {
      parameter.precision = word == "highp"     ? Precision::high
                            : word == "mediump" ? Precision::medium
                                                : Precision::low;
    }
  }
  parameter.type = type_of(text, instance);
  return parameter;
}

/// The overloads of one name.
struct Expansion {
  std::once_flag once;
  std::vector<Overload> overloads;
  std::vector<std::vector<Parameter>> parameters;

  void add(const BuiltInFunction& function, std::string_view signature, const Instance& instance) {
    const Parameter result = parameter_in(take_until(signature, '='), instance);
    std::vector<Parameter>& list = parameters.emplace_back();
    uint32_t contents = result.type->contents;
    while (!signature.empty())
      contents |= list.emplace_back(parameter_in(take_until(signature, ','), instance)).type->contents;
    overloads.push_back({&function, result.type, result.precision, list, contents});
  }

  void add_shapes(const BuiltInFunction& function, std::string_view signature, Basic generic) {
    const auto last = [&](const char* letters, uint32_t otherwise) {
      return signature.find_first_of(letters) != signature.npos ? 4 : otherwise;
    };
    for (uint32_t components = signature.contains('#') ? 2 : 1; components <= last("*#", 1); ++components) {
      for (uint32_t columns = 2; columns <= last("C", 2); ++columns) {
        for (uint32_t rows = 2; rows <= last("R", 2); ++rows)
          add(function, signature, {generic, components, columns, rows});
      }
    }
  }

  void add_all(const BuiltInFunction& function) {
    for (Basic generic : generic_order) {
      for (std::string_view rest = function.signatures; !rest.empty();) {
        const std::string_view signature = take_until(rest, '|');
        const bool is_generic = signature.find_first_of("TSU") != signature.npos;
        if (is_generic ? (function.generic & holds::any(generic)) != 0 : generic == generic_order[0])
          add_shapes(function, signature, generic);
      }
    }
  }
};

/// It takes values of any type.
Overload print_overload(Context& context, const BuiltInFunction& function, std::span<Node* const> arguments) {
  const std::span<Parameter> parameters = context.arena.make_array<Parameter>(arguments.size());
  for (size_t at = 0; at < arguments.size(); ++at) parameters[at].type = arguments[at]->type;
  return {&function, &void_type, Precision::none, parameters};
}

}  // namespace

const Type* type_in_signature(std::string_view word) { return type_of(word, {}); }

std::span<const Overload> built_in_overloads(Context& context, std::string_view name,
                                             std::span<Node* const> arguments) {
  const std::span<const BuiltInFunction> rows = find_built_in_functions(name);
  if (rows.empty()) return {};
  if (rows[0].signatures.empty()) {
    std::vector<Overload> overloads;
    if (rows[0].form < Form::sample) {
      overloads.push_back(
          (rows[0].form == Form::print ? print_overload : cooperative_overload)(context, rows[0], arguments));
    } else if (!arguments.empty() && arguments[0]->type->basic == Basic::sampler &&
               !arguments[0]->type->element) {
      add_image_overloads(context, rows[0], *arguments[0]->type, overloads);
    }
    return context.arena.copy<Overload>(overloads);
  }
  static std::vector<Expansion> expansions(all_built_in_functions().size());
  Expansion& expansion = expansions[static_cast<size_t>(rows.data() - all_built_in_functions().data())];
  std::call_once(expansion.once, [&] {
    for (const BuiltInFunction& row : rows) expansion.add_all(row);
  });
  return expansion.overloads;
}

bool is_declared(const Overload& overload, const Dialect& dialect) {
  const BuiltInFunction& function = *overload.function;
  constexpr uint32_t explicit_types = holds::small | holds::any(Basic::int64, Basic::uint64);
  return dialect.has(function.since) && dialect.is_in(function.stages) &&
         ((overload.contents & explicit_types) == 0 || dialect.has(Since{450, 310})) &&
         ((overload.contents & holds::any(Basic::float64)) == 0 || dialect.has(Since{400, 310}));
}

bool has_vendor_suffix(std::string_view name) {
  constexpr std::string_view suffixes[] = {"AMD", "ARB", "ARM", "EXT", "INTEL",
                                           "KHR", "NV",  "OES", "OVR", "QCOM"};
  return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return name.ends_with(suffix); });
}

bool may_be_built_in(std::string_view name) {
  // These begin the names of the functions of GLSL 1.10, and of atomic counters.
  constexpr std::string_view prefixes[] = {"texture1D", "texture2D", "texture3D",  "textureCube",
                                           "shadow1D",  "shadow2D",  "ftransform", "atomicCounter",
                                           "coopMat",   "coopVec"};
  return !find_built_in_functions(name).empty() || has_vendor_suffix(name) ||
         std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::vector<std::string_view> built_in_function_names() {
  std::vector<std::string_view> names;
  for (const BuiltInFunction& function : all_built_in_functions()) {
    if (function.form != Form::unsupported) names.push_back(function.name);
  }
  return names;
}

}  // namespace baker::glsl
