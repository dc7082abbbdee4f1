#include "compiler/glsl/built_ins/variables.hpp"
#include "compiler/glsl/check/declarations.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

constexpr uint32_t max_feedback_stride = 256;

/// The callees of each function, by its number. Those of the globals' initializers count as `main`'s.
using CallGraph = std::vector<std::vector<const Function*>>;

/// A depth-first search with a stack of its own, since a chain of calls may be long.
void check_recursion(const CallGraph& graph, std::span<Function* const> functions) {
  enum class State : uint8_t { unseen, on_path, done };
  std::vector<State> states(graph.size());
  std::vector<std::pair<uint32_t, size_t>> path;
  for (const Function* root : functions) {
    if (states[root->number] == State::unseen) path.emplace_back(root->number, 0);
    while (!path.empty()) {
      auto& [number, next] = path.back();
      states[number] = next < graph[number].size() ? State::on_path : State::done;
      if (states[number] == State::done) {
        path.pop_back();
        continue;
      }
      const Function& callee = *graph[number][next++];
      if (states[callee.number] == State::on_path) reject(callee.token, callee.name, "Recursion detected");
      if (states[callee.number] == State::unseen) path.emplace_back(callee.number, 0);
    }
  }
}

void keep_reached_functions(Context& context) {
  std::vector<Function*>& functions = context.shader.functions;
  const auto main = std::ranges::find(functions, "main", &Function::name);
  require(main != functions.end(), "a shader without main");
  std::rotate(functions.begin(), main, main + 1);
  CallGraph graph(context.shader.function_count);
  for (const auto& [caller, callee] : context.calls)
    graph[(caller ? caller : functions[0])->number].push_back(callee);
  check_recursion(graph, functions);

  std::vector<bool> is_reached(graph.size());
  std::vector<const Function*> pending{functions[0]};
  while (!pending.empty()) {
    const Function& function = *pending.back();
    pending.pop_back();
    if (is_reached[function.number]) continue;
    is_reached[function.number] = true;
    if (!function.is_defined) reject(function.token, function.name, "No function definition (body) found");
    pending.insert(pending.end(), graph[function.number].begin(), graph[function.number].end());
  }
  std::erase_if(functions, [&](const Function* function) { return !is_reached[function->number]; });
}

/// An array that only constants have indexed is as long as they need.
void fix_implicit_length(const Type& type) {
  if (type.is_unsized() && !type.is_indexed_dynamically) type.length = {std::max(type.used_length, 1u)};
}

void fix_implicit_lengths(const Variable& variable) {
  fix_implicit_length(*variable.type);
  if (variable.type->basic != Basic::block || variable.qualifiers.storage == Storage::buffer) return;
  for (const Member& member : variable.type->structure->members) fix_implicit_length(*member.type);
}

void check_counts(const Context& context) {
  const std::vector<Variable*>& globals = context.shader.globals;
  const auto count = [&](auto&& holds) {
    return std::ranges::count_if(globals,
                                 [&](const Variable* each) { return holds(each->qualifiers, *each); });
  };
  const auto shared =
      count([](const Qualifiers& each, const Variable&) { return each.storage == Storage::shared; });
  const auto shared_blocks = count([](const Qualifiers& each, const Variable& variable) {
    return each.storage == Storage::shared && variable.type->basic == Basic::block;
  });
  const auto outputs = count([](const Qualifiers& each, const Variable&) {
    return each.storage == Storage::output && !each.built_in;
  });
  const auto used_outputs = count([](const Qualifiers& each, const Variable& variable) {
    return each.storage == Storage::output && !each.built_in && variable.is_used;
  });
  const bool writes_fragment_color =
      std::ranges::count(context.built_in_variables, "gl_FragColor", &Variable::name) != 0;
  const auto placed_outputs = count([](const Qualifiers& each, const Variable&) {
    return each.storage == Storage::output && each.has(Layout::location);
  });
  require(
      count([](const Qualifiers& each, const Variable&) { return each.is(flag::push_constant); }) <= 1 &&
          count([](const Qualifiers& each, const Variable&) { return each.is(flag::shader_record); }) <= 1 &&
          count([](const Qualifiers& each, const Variable&) {
            return each.storage == Storage::task_payload;
          }) <= 1 &&
          (!writes_fragment_color || used_outputs == 0) && (shared_blocks == 0 || shared_blocks == shared) &&
          (!context.dialect.is_es || context.dialect.stage != Stage::frag || outputs <= 1 ||
           outputs == placed_outputs),
      "globals that exclude each other");
}

void finish_feedback(Context& context) {
  for (size_t buffer = 0; buffer < context.feedback_buffers.size(); ++buffer) {
    const uint32_t alignment = std::max(context.feedback_buffers[buffer].alignment, 1u);
    const uint32_t needed = round_up(context.feedback_buffers[buffer].size, alignment);
    std::optional<uint32_t>& stride = context.shader.settings.xfb_strides[buffer];
    stride = stride.value_or(needed);
    require(*stride >= needed && *stride % alignment == 0 && *stride <= max_feedback_stride,
            "this xfb_stride");
  }
}

/// OpenGL counts these as active in every vertex shader.
void keep_vertex_ids(Context& context) {
  if (context.dialect.is_vulkan || context.dialect.stage != Stage::vert) return;
  for (std::string_view name : {"gl_VertexID", "gl_InstanceID"})
    keep_global(context, *find_built_in_variable(context, name));
}

}  // namespace

void link(Context& context) {
  keep_reached_functions(context);
  finish_stage_layouts(context);
  check_counts(context);
  finish_feedback(context);
  keep_vertex_ids(context);
  for (const Variable* variable : context.shader.globals) fix_implicit_lengths(*variable);
  for (const Variable* variable : context.built_in_variables) fix_implicit_lengths(*variable);

  const Dialect& dialect = context.dialect;
  Shader& shader = context.shader;
  shader.source_extensions = dialect.enabled_names();
  shader.version = dialect.version;
  shader.is_es = dialect.is_es;
  if (dialect.is_in(ray_stages & ~stages(Stage::rgen, Stage::rcall))) {
    if (dialect.has("EXT_ray_cull_mask"))
      shader.settings.capabilities.push_back(ir::Capability::RayCullMaskKHR);
    if (dialect.has("EXT_ray_tracing_position_fetch"))
      shader.settings.capabilities.push_back(recent::ray_tracing_position_fetch);
  }
}

}  // namespace baker::glsl
