#include "compiler/glsl/tree/auto_map.hpp"

#include <map>
#include <set>

#include "compiler/glsl/refusal.hpp"
#include "compiler/glsl/tree/layout.hpp"

namespace baker::glsl {
namespace {

constexpr size_t max_bindings = 1 << 14;

/// Only a live resource gets a binding. It is live if `main` can reach a use, other than behind a constant
/// condition or in the initializer of a global that is not live itself.
class LiveVariables {
 public:
  explicit LiveVariables(const Shader& shader)
      : is_live_(shader.variable_count),
        is_reached_(shader.function_count),
        initializers_(shader.variable_count) {
    for (const Statement* each = shader.initializers; each; each = each->next)
      initializers_[(*each->expression)[0].variable->number] = each->expression;
    bodies_.push_back(shader.functions[0]->body);
    while (!bodies_.empty() || !values_.empty()) {
      if (!bodies_.empty()) {
        const Statement* body = bodies_.back();
        bodies_.pop_back();
        visit(body);
      } else {
        const Node* value = values_.back();
        values_.pop_back();
        visit(*value);
      }
    }
  }

  bool is_live(const Variable& variable) const { return is_live_[variable.number]; }

 private:
  /// glslang follows only some cases of a switch on a constant, which matters if they can reach a resource.
  void require_no_resources(const Statement& statement) const {
    for_each_expression(statement.body, [&](const Statement&, Node& expression) {
      for_each_node(expression, [&](const Node& node) {
        const bool leads_elsewhere = node.kind == NodeKind::variable
                                         ? node.variable->qualifiers.is_resource() ||
                                               (initializers_[node.variable->number] &&
                                                !(*initializers_[node.variable->number])[1].is_folded())
                                         : node.kind == NodeKind::call || node.kind == NodeKind::function;
        require(!leads_elsewhere, "automatic bindings with a switch on a constant");
      });
    });
  }

  void visit(const Statement* list) {
    for (; list; list = list->next) {
      const bool is_decided = list->expression && list->expression->is_folded();
      if (is_decided && list->kind == StatementKind::switch_) require_no_resources(*list);
      if (is_decided && list->kind == StatementKind::if_) {
        visit(list->expression->values[0].bits != 0 ? list->body : list->otherwise);
        continue;
      }
      for (const Node* expression : {list->expression, list->step}) {
        if (expression) visit(*expression);
      }
      visit(list->body);
      visit(list->otherwise);
    }
  }

  void visit(const Node& node) {
    if (node.kind == NodeKind::select && node[0].is_folded())
      return visit(node[node[0].values[0].bits != 0 ? 1 : 2]);
    if (node.kind == NodeKind::variable && !is_live_[node.variable->number]) {
      is_live_[node.variable->number] = true;
      if (initializers_[node.variable->number]) values_.push_back(initializers_[node.variable->number]);
    } else if ((node.kind == NodeKind::call || node.kind == NodeKind::function) &&
               !is_reached_[node.function->number]) {
      is_reached_[node.function->number] = true;
      bodies_.push_back(node.function->body);
    }
    for (const Node* operand : node.operands) visit(*operand);
  }

  std::vector<bool> is_live_, is_reached_;
  std::vector<const Node*> initializers_, values_;
  std::vector<const Statement*> bodies_;
};

bool is_built_in(const Variable& variable) {
  return variable.qualifiers.built_in ||
         (variable.type->basic == Basic::block && variable.type->structure->members[0].qualifiers.built_in);
}

uint32_t count_of_elements(const Type& type) {
  return type.element ? type.length.value * count_of_elements(*type.element) : 1;
}

void assign_bindings(const Shader& shader, std::span<Variable* const> uniforms,
                     const CompileOptions& options) {
  const std::optional<LiveVariables> liveness =
      options.auto_bind ? std::optional<LiveVariables>(shader) : std::nullopt;
  std::map<uint32_t, std::set<uint32_t>> taken;
  for (Variable* variable : uniforms) {
    const Type& type = *variable->type;
    Qualifiers& qualifiers = variable->qualifiers;
    qualifiers.set(Layout::set, qualifiers[Layout::set]);
    if (type.basic != Basic::sampler && type.basic != Basic::acceleration_structure && !type.structure)
      continue;
    const uint32_t count = options.target == Target::opengl4_5 ? std::max(count_of_elements(type), 1u) : 1;
    std::set<uint32_t>& used = taken[qualifiers[Layout::set]];
    require(used.size() + count < max_bindings, "more bindings than the limit");
    if (!qualifiers.has(Layout::binding)) {
      if (!liveness || !liveness->is_live(*variable)) continue;
      uint32_t first = 0;
      for (auto next = used.begin(); next != used.end() && *next - first < count; ++next) first = *next + 1;
      qualifiers.set(Layout::binding, first);
    }
    for (uint32_t element = 0; element < count; ++element) used.insert(qualifiers[Layout::binding] + element);
  }
}

/// They count from zero, whatever locations the shader has given itself.
void assign_locations(const Shader& shader, std::span<Variable* const> variables, Target target) {
  std::map<Storage, uint32_t> next;
  for (Variable* variable : variables) {
    const Type& type = *variable->type;
    Qualifiers& qualifiers = variable->qualifiers;
    if (qualifiers.has(Layout::location) || is_built_in(*variable)) continue;
    uint32_t count = 0;
    if (qualifiers.is_varying()) {
      const bool is_vertex_input = shader.stage == Stage::vert && qualifiers.storage == Storage::input;
      count = location_count(is_arrayed_interface(qualifiers, shader.stage) ? *type.element : type,
                             is_vertex_input);
    } else if (target == Target::opengl4_5 && type.basic != Basic::block &&
               type.basic != Basic::atomic_counter) {
      count = uniform_location_count(type);
    } else {
      continue;
    }
    qualifiers.set(Layout::location, next[qualifiers.storage]);
    next[qualifiers.storage] += count;
    require(next[qualifiers.storage] < 4095, "more locations than the limit");
  }
}

}  // namespace

void map_automatically(Shader& shader, const CompileOptions& options) {
  if (!options.auto_bind && !options.auto_locations) return;
  std::vector<Variable*> variables;
  std::set<std::string_view> block_names;
  for (Variable* variable : shader.globals) {
    const Qualifiers& qualifiers = variable->qualifiers;
    // glslang tells resources apart by their names, and gives two such blocks one binding.
    if (qualifiers.is_resource() && variable->type->basic == Basic::block)
      require(block_names.insert(variable->type->structure->name).second,
              "automatic bindings with two blocks of one name");
    if (qualifiers.is_varying() ||
        (qualifiers.is_resource() && !qualifiers.is(flag::push_constant | flag::shader_record)))
      variables.push_back(variable);
  }
  // As in glslang, variables with an explicit binding come first, and then those with an explicit set.
  std::ranges::stable_sort(variables, std::greater(), [](const Variable* each) {
    return std::pair(each->qualifiers.has(Layout::binding), each->qualifiers.has(Layout::set));
  });
  if (options.auto_locations) assign_locations(shader, variables, options.target);
  std::erase_if(variables, [](const Variable* each) { return each->qualifiers.is_varying(); });
  assign_bindings(shader, variables, options);
}

}  // namespace baker::glsl
