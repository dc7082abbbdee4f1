// An extract is followed back to the value that was put there. For a vector, each component is followed back
// to where it comes from, and the vector is made again by the shortest instruction that can. That choice
// depends on the components alone, so a second visit changes nothing.
#include "compiler/optimize/fold_composites.hpp"

#include <algorithm>

#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t max_chain_length = 64;
constexpr uint32_t undefined_component = 0xffffffff;

/// Where one component of a vector comes from. With neither id, it is undefined.
struct ComponentSource {
  Id scalar = Id::none;  ///< A value that holds just this component, if there is one already.
  Id vector = Id::none;  ///< A vector that holds it, and that is not itself made of other values.
  uint32_t component = 0;

  bool is_undefined() const { return scalar == Id::none && vector == Id::none; }
  bool is(Id other, uint32_t other_component) const {
    return is_undefined() || (vector == other && component == other_component);
  }
};

uint32_t components_of(const Module& module, Id value) { return module.facts_of_value(value).components; }

ComponentSource scalar_source(const Module& module, Id scalar) {
  const Instruction& definition = module[scalar];
  if (definition.op == Op::Undef) return {};
  if (definition.op != Op::CompositeExtract || components_of(module, definition.operands[0]) < 2)
    return {.scalar = scalar};
  return {scalar, definition.operands[0], definition.literals[0]};
}

ComponentSource trace(Module& module, Id vector, uint32_t component) {
  for (uint32_t step = 0; step < max_chain_length && components_of(module, vector) != 0; ++step) {
    const Instruction& definition = module[vector];
    if (definition.op == Op::Undef) return {};
    if (definition.op == Op::CompositeInsert) {
      if (definition.literals[0] == component) return scalar_source(module, definition.operands[0]);
      vector = definition.operands[1];
    } else if (definition.op == Op::VectorShuffle || definition.op == Op::CompositeConstruct) {
      if (definition.op == Op::VectorShuffle) component = definition.literals[component];
      if (component == undefined_component) return {};
      uint32_t part = 0;
      for (; component >= components_of(module, definition.operands[part]); ++part)
        component -= components_of(module, definition.operands[part]);
      vector = definition.operands[part];
      if (components_of(module, vector) == 1) return scalar_source(module, vector);
    } else {
      const Id element = is_constant(definition.op) ? constant_element(module, vector, component) : Id::none;
      if (element != Id::none) return scalar_source(module, element);
      break;
    }
  }
  return {.vector = vector, .component = component};
}

Id rewrite_if_different(Module& module, Id id, Op op, Ids operands, Literals literals = {}) {
  const Instruction& old = module[id];
  if (old.op == op && operands == old.operands && literals == old.literals) return Id::none;
  module.rewrite(id, op, operands, literals);
  return id;
}

class VectorRebuilder {
 public:
  VectorRebuilder(Module& module, Id id)
      : module_(module), id_(id), type_(module[id].type), count_(components_of(module, id)) {
    for (uint32_t component = 0; component < count_; ++component)
      sources_[component] = trace(module, id, component);
  }

  Id run() {
    if (std::ranges::all_of(sources(), &ComponentSource::is_undefined)) return make_undefined(module_, type_);
    if (std::ranges::all_of(sources(), [&](const ComponentSource& each) {
          return each.is_undefined() || is_constant(each);
        })) {
      return constant_part();
    }
    for (auto form :
         {&VectorRebuilder::as_whole, &VectorRebuilder::as_concatenation, &VectorRebuilder::as_insert,
          &VectorRebuilder::as_shuffle, &VectorRebuilder::as_scalars}) {
      if (const std::optional<Id> result = (this->*form)()) return *result;
    }
    return Id::none;
  }

 private:
  Slice<const ComponentSource> sources() const { return {sources_.data(), count_}; }
  bool is_constant(const ComponentSource& source) const { return ir::is_constant(module_, source.scalar); }

  /// A constant that is right in the constant components.
  Id constant_part() {
    const Id filler = std::ranges::find_if(sources_, [&](const ComponentSource& each) {
                        return is_constant(each);
                      })->scalar;
    std::array<Id, max_components> parts{};
    for (uint32_t component = 0; component < count_; ++component)
      parts[component] = is_constant(sources_[component]) ? sources_[component].scalar : filler;
    return module_.intern(Op::ConstantComposite, type_, Ids(parts).first(count_));
  }

  /// How many components from `start` on are not the components of `vector` in order.
  uint32_t mismatches(Id vector, uint32_t start) const {
    const uint32_t width = components_of(module_, vector);
    if (width < 2 || start + width > count_) return max_components;
    uint32_t count = 0;
    for (uint32_t component = 0; component < width; ++component)
      count += sources_[start + component].is(vector, component) ? 0 : 1;
    return count;
  }

  std::optional<Id> as_whole() {
    for (const ComponentSource& each : sources()) {
      if (module_[each.vector].type == type_ && mismatches(each.vector, 0) == 0) return each.vector;
    }
    return std::nullopt;
  }

  /// Whole vectors and true scalars side by side. With `extracts`, scalars that were taken from vectors too.
  std::optional<Id> concatenate(bool extracts) {
    std::array<Id, max_components> parts{};
    uint32_t part_count = 0;
    for (uint32_t component = 0; component < count_;
         component += components_of(module_, parts[part_count++])) {
      const ComponentSource& source = sources_[component];
      if (source.is_undefined()) {
        parts[part_count] = make_undefined(module_, module_[type_].operands[0]);
      } else if (source.vector != Id::none && mismatches(source.vector, component) == 0) {
        parts[part_count] = source.vector;
      } else if (source.scalar != Id::none && (extracts || source.vector == Id::none)) {
        parts[part_count] = source.scalar;
      } else {
        return std::nullopt;
      }
      expect(components_of(module_, parts[part_count]) != 0, "a vector has a part of another type");
    }
    return rewrite_if_different(module_, id_, Op::CompositeConstruct, Ids(parts).first(part_count));
  }
  std::optional<Id> as_concatenation() {
    // A splat stays a construct of one scalar, since the fold rules match that form.
    return concatenate(std::ranges::all_of(
        sources(), [&](const ComponentSource& each) { return each.scalar == sources_[0].scalar; }));
  }
  std::optional<Id> as_scalars() { return concatenate(true); }

  std::optional<Id> as_insert() {
    for (const ComponentSource& each : sources()) {
      if (module_[each.vector].type != type_ || mismatches(each.vector, 0) != 1) continue;
      uint32_t component = 0;
      while (sources_[component].is(each.vector, component)) ++component;
      if (sources_[component].vector != Id::none) continue;
      return rewrite_if_different(module_, id_, Op::CompositeInsert,
                                  {sources_[component].scalar, each.vector}, {component});
    }
    return std::nullopt;
  }

  std::optional<Id> as_shuffle() {
    const auto from_vectors =
        std::ranges::count_if(sources(), [](const ComponentSource& each) { return each.vector != Id::none; });
    std::array<Id, 2> inputs{};
    std::array<uint32_t, max_components> picks{};
    for (uint32_t component = 0; component < count_; ++component) {
      ComponentSource source = sources_[component];
      if (source.is_undefined()) continue;
      if (source.vector == Id::none) {
        if (!is_constant(source) || from_vectors < 2) return std::nullopt;
        source = {.vector = constant_part(), .component = component};
      }
      const bool is_second = inputs[0] != Id::none && inputs[0] != source.vector;
      if (is_second && inputs[1] != Id::none && inputs[1] != source.vector) return std::nullopt;
      inputs[is_second ? 1 : 0] = source.vector;
      picks[component] = source.component + (is_second ? components_of(module_, inputs[0]) : 0);
    }
    if (inputs[1] == Id::none) inputs[1] = inputs[0];
    return rewrite_if_different(module_, id_, Op::VectorShuffle, inputs, Literals(picks).first(count_));
  }

  Module& module_;
  Id id_;
  Id type_;
  uint32_t count_;
  std::array<ComponentSource, max_components> sources_{};
};

bool is_aggregate(const Module& module, Id type) {
  return module[type].op == Op::TypeStruct || module[type].op == Op::TypeArray;
}

/// Moves an extract one step closer to its value. Returns false when there is no such step.
bool look_through(Module& module, Id result_type, Id& composite, Literals& path) {
  const Instruction& definition = module[composite];
  if (definition.op == Op::CompositeInsert) {
    const Literals written = definition.literals;
    const uint32_t shared = std::min(path.size(), written.size());
    if (path.first(shared) != written.first(shared)) {
      composite = definition.operands[1];
      return true;
    }
    if (written.size() > path.size()) return false;
    composite = definition.operands[0];
    path = path.from(shared);
    return true;
  }
  if (definition.op == Op::CopyLogical && !is_aggregate(module, result_type)) {
    composite = definition.operands[0];
    return true;
  }
  const bool has_parts =
      definition.op == Op::CompositeConstruct &&
      (is_aggregate(module, definition.type) || module[definition.type].op == Op::TypeMatrix);
  const bool is_known = is_constant(definition.op) || definition.op == Op::Undef;
  const Id part = has_parts  ? definition.operands[path[0]]
                  : is_known ? constant_element(module, composite, path[0])
                             : Id::none;
  if (part == Id::none) return false;
  composite = part;
  path = path.from(1);
  return true;
}

Id fold_extract(Module& module, Id id) {
  const Instruction& extract = module[id];
  Id composite = extract.operands[0];
  Literals path = extract.literals;
  for (uint32_t step = 0; step < max_chain_length && !path.empty(); ++step) {
    if (components_of(module, composite) > 1) {
      const ComponentSource source = trace(module, composite, path[0]);
      if (source.is_undefined()) return make_undefined(module, extract.type);
      if (source.scalar != Id::none) return source.scalar;
      return rewrite_if_different(module, id, Op::CompositeExtract, {source.vector}, {source.component});
    }
    if (!look_through(module, extract.type, composite, path)) break;
  }
  if (path.empty()) return composite;
  const Instruction& outer = module[composite];
  if (outer.op != Op::CompositeExtract)
    return rewrite_if_different(module, id, Op::CompositeExtract, {composite}, path);
  std::vector<uint32_t> whole_path(outer.literals.begin(), outer.literals.end());
  whole_path.insert(whole_path.end(), path.begin(), path.end());
  return rewrite_if_different(module, id, Op::CompositeExtract, outer.operands, whole_path);
}

/// A struct, array or matrix that is made of all the parts of another, in order, is that other.
Id fold_aggregate_construct(Module& module, Id id) {
  const Instruction& construct = module[id];
  const Instruction& first = module[construct.operands[0]];
  if (first.op != Op::CompositeExtract) return Id::none;
  const Literals prefix = Literals(first.literals).first(first.literals.size() - 1);
  for (uint32_t index = 0; index < construct.operands.size(); ++index) {
    const Instruction& part = module[construct.operands[index]];
    if (part.op != Op::CompositeExtract || part.operands != first.operands || part.literals.back() != index ||
        prefix != Literals(part.literals).first(part.literals.size() - 1)) {
      return Id::none;
    }
  }
  Id type = module[first.operands[0]].type;
  for (uint32_t index : prefix) type = element_type(module, type, index);
  if (type != construct.type) return Id::none;
  return prefix.empty() ? first.operands[0]
                        : rewrite_if_different(module, id, Op::CompositeExtract, first.operands, prefix);
}

/// A matrix that is written column by column is constructed once.
Id fold_column_insert(Module& module, Id id) {
  const Instruction& insert = module[id];
  const Instruction& before = module[insert.operands[1]];
  const uint32_t count = element_count(module, insert.type);
  if (module[insert.type].op != Op::TypeMatrix || insert.literals.size() != 1 || count > max_components)
    return Id::none;
  std::array<Id, max_components> columns{};
  for (uint32_t column = 0; column < count; ++column) {
    columns[column] = column == insert.literals[0] ? insert.operands[0]
                      : before.op == Op::CompositeConstruct
                          ? before.operands[column]
                          : constant_element(module, insert.operands[1], column);
    if (columns[column] == Id::none) return Id::none;
  }
  return rewrite_if_different(module, id, Op::CompositeConstruct, Ids(columns).first(count));
}

}  // namespace

Id fold_composite(Module& module, Id id) {
  const Instruction& instruction = module[id];
  if (instruction.operands.empty()) return Id::none;  // HLSL has empty structs.
  const TypeFacts facts = module.facts(instruction.type);
  if (facts.storage_only || module.facts_of_value(instruction.operands[0]).storage_only) return Id::none;
  if (instruction.op == Op::CompositeExtract) return fold_extract(module, id);
  if (facts.components > 1) return VectorRebuilder(module, id).run();
  if (instruction.op == Op::CompositeConstruct) return fold_aggregate_construct(module, id);
  return instruction.op == Op::CompositeInsert ? fold_column_insert(module, id) : Id::none;
}

}  // namespace baker::ir
