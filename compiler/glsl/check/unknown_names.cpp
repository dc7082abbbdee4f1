#include "compiler/glsl/check/unknown_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/glsl/built_ins/variables.hpp"
#include "compiler/glsl/parse/words.hpp"
#include "support/spelling.hpp"

namespace baker::glsl {
namespace {

using Names = std::vector<std::string_view>;
using Kind = Symbol::Kind;

constexpr const char* needs_call = "a function needs '(' and ')' to be called";

/// A shorter name is near `in`, `if` or `do` by chance.
constexpr size_t min_keyword_typo_size = 4;

/// Names from HLSL and from OpenGL's GLSL, which no search by spelling would get right.
constexpr std::pair<std::string_view, std::string_view> counterparts[] = {
    {"float2", "vec2"},
    {"float3", "vec3"},
    {"float4", "vec4"},
    {"int2", "ivec2"},
    {"int3", "ivec3"},
    {"int4", "ivec4"},
    {"uint2", "uvec2"},
    {"uint3", "uvec3"},
    {"uint4", "uvec4"},
    {"float2x2", "mat2"},
    {"float3x3", "mat3"},
    {"float4x4", "mat4"},
    {"atan2", "atan"},
    {"ddx", "dFdx"},
    {"ddy", "dFdy"},
    {"fmod", "mod"},
    {"lerp", "mix"},
    {"mul", "a * b"},
    {"rsqrt", "inversesqrt"},
    {"saturate", "clamp(x, 0.0, 1.0)"},
    {"gl_InstanceID", "gl_InstanceIndex"},
    {"gl_VertexID", "gl_VertexIndex"}};

std::string_view counterpart_of(std::string_view name) {
  const auto* found =
      std::ranges::find(counterparts, name, &std::pair<std::string_view, std::string_view>::first);
  return found != std::end(counterparts) ? found->second : "";
}

std::string did_you_mean(std::string_view name) {
  return name.empty() ? "" : fmt::format("; did you mean '{}'?", name);
}

Names joined(Names names, const Names& more) {
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

Names names_in_scope(const Context& context, std::initializer_list<Kind> kinds) {
  Names names;
  for (uint32_t name = 0; name < context.source.spellings.size(); ++name) {
    const Symbol* symbol = context.scopes.find(name);
    if (symbol && std::ranges::count(kinds, symbol->kind) != 0)
      names.push_back(context.source.spellings[name]);
  }
  return names;
}

/// The name of the first block instance for which `matches` returns a suffix, with that suffix: "sun.power".
template <class Matches>
std::string find_in_instances(const Context& context, const Matches& matches) {
  for (const Variable* global : context.shader.globals) {
    if (global->type->basic != Basic::block || global->name.empty()) continue;
    if (const std::optional<std::string> rest = matches(*global->type->structure))
      return std::string(global->name) + *rest;
  }
  return {};
}

/// The nearest declaration of the token's name before it, or else the first after it. It goes by the tokens,
/// since the scopes have forgotten the one and not seen the other.
std::optional<uint32_t> find_other_declaration(const Context& context, uint32_t token) {
  std::optional<uint32_t> found;
  for (uint32_t at = 1; at < context.source.tokens.size() && !(found && at >= token); ++at) {
    if (at == token || context.name_at(at) != context.name_at(token)) continue;
    const Symbol* before = context.scopes.find(context.name_at(at - 1));
    if (classify(context.text_at(at - 1)).kind == WordKind::type || (before && before->type) ||
        context.text_at(at - 1) == "struct")
      found = at;
  }
  return found;
}

/// The keywords that the token may be a typo of. A qualifier is among them only if another word follows, as a
/// type would.
Names keywords_possible_at(const Context& context, uint32_t token) {
  Names keywords = keyword_names(context.dialect);
  const char next = token + 1 < context.source.tokens.size() ? context.text_at(token + 1)[0] : ';';
  if (next == '_' || (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z')) return keywords;
  std::erase_if(keywords, [](std::string_view keyword) {
    const WordKind kind = classify(keyword).kind;
    return kind == WordKind::qualifier || kind == WordKind::precision;
  });
  return keywords;
}

/// A name that is spelt as in some declaration gets a note on that, and no other name is suggested.
[[noreturn]] void reject_unknown(const Context& context, uint32_t token, std::string_view reason,
                                 const Names& known) {
  const std::string_view name = context.text_at(token);
  SourceError error = error_at(token, name, reason);
  if (const std::optional<uint32_t> other = find_other_declaration(context, token)) {
    error.notes = {{other, *other < token ? "it is declared here, in another scope"
                                          : "it is declared here, after this use"}};
  } else {
    const std::string_view counterpart = counterpart_of(name);
    std::string hint = counterpart.empty() ? suggest(name, known) : did_you_mean(counterpart);
    if (hint.empty() && name.size() >= min_keyword_typo_size)
      hint = suggest(name, keywords_possible_at(context, token));
    error.message += hint;
    error.lacks_suggestion = hint.empty();
  }
  throw Rejected{std::move(error)};
}

std::string not_in_stage(const Dialect& dialect) {
  return fmt::format("not available in a {} shader", name_of(dialect.stage));
}

bool is_built_in_in_any_stage(Dialect dialect, std::string_view name) {
  for (size_t stage = 0; stage < glsl_stage_names.size(); ++stage) {
    dialect.stage = static_cast<Stage>(stage);
    if (std::ranges::count(built_in_variable_names(dialect), name) != 0) return true;
  }
  return false;
}

/// glslang knows many more of them, so this is only ever a guess.
[[noreturn]] void decline_built_in_variable(const Context& context, uint32_t token) {
  const std::string_view name = context.text_at(token);
  const Names known = built_in_variable_names(context.dialect);
  std::string hint;
  if (name == "gl_FragColor" || name == "gl_FragData") {
    hint = "; declare an output instead, as in 'layout(location = 0) out vec4 color;'";
  } else if (std::ranges::count(known, counterpart_of(name)) != 0) {
    hint = did_you_mean(counterpart_of(name));
  } else if (is_built_in_in_any_stage(context.dialect, name)) {
    hint = "; it is " + not_in_stage(context.dialect);
  } else if (!has_vendor_suffix(name) && !name.starts_with("gl_Max")) {
    hint = suggest(name, known);
  }
  if (hint.empty()) decline(name);
  decline(name, error_at(token, name, "undeclared identifier" + hint));
}

}  // namespace

void reject_variable_name(const Context& context, uint32_t token) {
  const std::string_view name = context.text_at(token);
  if (const Symbol* symbol = context.scopes.find(context.name_at(token))) {
    const std::string instance = find_in_instances(context, [&](const Structure& block) {
      return block.name == name ? std::optional<std::string>("") : std::nullopt;
    });
    reject(token, name,
           symbol->function ? needs_call : "the name of a block is not a variable" + did_you_mean(instance),
           {{symbol->token, "it is declared here"}});
  }
  if (name.starts_with("gl_")) decline_built_in_variable(context, token);
  const std::string member = find_in_instances(context, [&](const Structure& block) {
    return block.find(name) ? std::optional(fmt::format(".{}", name)) : std::nullopt;
  });
  if (!member.empty()) reject(token, name, "undeclared identifier" + did_you_mean(member));
  if (!find_built_in_functions(name).empty() && !find_other_declaration(context, token))
    reject(token, name, needs_call);
  reject_unknown(context, token, "undeclared identifier",
                 joined(names_in_scope(context, {Kind::variable, Kind::member}),
                        built_in_variable_names(context.dialect)));
}

void reject_function_name(const Context& context, uint32_t token, std::span<Node* const> arguments) {
  const std::string_view name = context.text_at(token);
  const std::string reason = "no matching overloaded function found";
  const std::span<const BuiltInFunction> rows = find_built_in_functions(name);
  if (!rows.empty() && std::ranges::none_of(rows, [&](const BuiltInFunction& row) {
        return context.dialect.is_in(row.stages);
      }))
    decline(name, error_at(token, name, fmt::format("{}; it is {}", reason, not_in_stage(context.dialect))));
  const bool takes_image = !rows.empty() && rows[0].form >= Form::sample && rows[0].form != Form::unsupported;
  if (takes_image && !arguments.empty() &&
      (arguments[0]->type->basic != Basic::sampler || arguments[0]->type->element)) {
    decline(name, error_at(token, name,
                           fmt::format("{}: argument 1 is '{}', not a sampler or an image", reason,
                                       name_of(*arguments[0]->type))));
  }
  if (may_be_built_in(name)) decline(name);
  reject_unknown(context, token, reason,
                 joined(names_in_scope(context, {Kind::function, Kind::type}),
                        joined(built_in_function_names(), type_names(context.dialect))));
}

void reject_type_name(const Context& context, uint32_t token) {
  const std::string_view name = context.text_at(token);
  const std::string_view next = token + 1 < context.source.tokens.size() ? context.text_at(token + 1) : ";";
  const Symbol* symbol = context.scopes.find(context.name_at(token));
  if (symbol && context.is_global() &&
      (next == "(" || next == "." || next == "[" || classify(next).kind == WordKind::assignment_operator))
    throw Rejected{{.token = token, .message = "syntax error: a statement outside a function"}, true};
  if (symbol) reject(token, name, "not the name of a type", {{symbol->token, "it is declared here"}});
  if (has_vendor_suffix(name) || name.ends_with("_t")) decline(name);
  if (next == "(" && context.is_global() && nearest_names(name, keyword_names(context.dialect)).empty()) {
    SourceError error = error_at(token, name, "a function needs a return type");
    error.lacks_suggestion = true;
    throw Rejected{std::move(error), true};
  }
  reject_unknown(context, token, "unknown type name",
                 joined(names_in_scope(context, {Kind::type}), type_names(context.dialect)));
}

}  // namespace baker::glsl
