// Attributes in double brackets, on statements and on functions.
#include <fmt/core.h>

#include "compiler/glsl/parse/parser.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using enum WordKind;

constexpr const char* construct = "this attribute";

struct ControlAttribute {
  std::string_view name;
  bool is_for_loops;
  uint32_t bit;  ///< In SPIR-V's selection or loop control.
  bool has_value = false;
};

constexpr ControlAttribute control_attributes[] = {
    {"flatten", false, 0x1},
    {"dont_flatten", false, 0x2},
    {"branch", false, 0x2},
    {"unroll", true, 0x1},
    {"dont_unroll", true, 0x2},
    {"loop", true, 0x2},
    {"dependency_infinite", true, 0x4},
    {"dependency_length", true, 0x8, true},
    {"min_iterations", true, 0x10, true},
    {"max_iterations", true, 0x20, true},
    {"iteration_multiple", true, 0x40, true},
    {"peel_count", true, 0x80, true},
    {"partial_count", true, 0x100, true},
};

}  // namespace

std::vector<Parser::Attribute> Parser::parse_attributes() {
  require(accept(left_bracket) && accept(left_bracket), construct);
  std::vector<Attribute> attributes;
  do {
    require(!declared_type(), construct);
    Attribute& attribute = attributes.emplace_back(Attribute{context_.text_at(expect_name())});
    if (!accept(left_parenthesis)) continue;
    const Node& value = *parse_conditional();
    require(value.is_folded() && value.type == numeric(Basic::int32) && value.values[0].integer() > 0 &&
                accept(right_parenthesis),
            construct);
    attribute.value = static_cast<uint32_t>(value.values[0].bits);
  } while (accept(comma));
  require(accept(right_bracket) && accept(right_bracket), construct);
  return attributes;
}

std::span<const uint32_t> Parser::parse_control() {
  const Dialect& dialect = context_.dialect;
  if (at(left_bracket, 1) && at(identifier, 2) && !dialect.has("EXT_control_flow_attributes"))
    decline(construct,
            missing_extension(position_ + 2, context_.text_at(position_ + 2), "EXT_control_flow_attributes"));
  require(dialect.has("EXT_control_flow_attributes"), construct);
  const std::vector<Attribute> attributes = parse_attributes();
  const bool is_loop = at(for_) || at(while_) || at(do_);
  require(is_loop || at(if_) || at(switch_), construct);
  std::vector<uint32_t> control{0};
  for (const auto& [name, value] : attributes) {
    const auto* known = std::ranges::find(control_attributes, name, &ControlAttribute::name);
    require(known != std::end(control_attributes) && known->is_for_loops == is_loop &&
                known->has_value == value.has_value(),
            construct);
    // The first two bits exclude each other, and so do the next two. The others are of SPIR-V 1.4.
    const uint32_t bit = known->bit;
    require((control[0] & (bit <= 0x2 ? 0x3 : bit <= 0x8 ? 0xc : bit)) == 0, construct);
    require(bit <= 0x8 || (dialect.spirv_minor >= 4 && dialect.has("EXT_control_flow_attributes2")),
            construct);
    // The values are in the order of their bits.
    if (value) control.insert(control.begin() + 1 + std::popcount(control[0] & ~0x7u & (bit - 1)), *value);
    control[0] |= bit;
  }
  return context_.arena.copy<uint32_t>(control);
}

void Parser::parse_function_attributes() {
  const Dialect& dialect = context_.dialect;
  const uint32_t line = context_.source.line_of(position_).line;
  for (const auto& [name, value] : parse_attributes()) {
    if (value) {
      // glslang gives the line that the declaration has reached, so we are sure of it only for one on a
      // single line.
      uint32_t end = position_;
      while (end + 1 < tokens_.size() && words_[tokens_[end]].kind != right_parenthesis) ++end;
      require(context_.source.line_of(end).line == line && at_type(), construct);
      context_.warnings.push_back(
          {position_, fmt::format("'' : {}", "attribute with arguments not recognized, skipping")});
    } else if (name == "maximally_reconverges" && dialect.has("EXT_maximal_reconvergence")) {
      context_.shader.settings.add(recent::maximally_reconverges);
    } else {
      require(name == "subgroup_uniform_control_flow" && dialect.has("EXT_subgroup_uniform_control_flow"),
              construct);
      context_.shader.settings.add(ir::ExecutionMode::SubgroupUniformControlFlowKHR);
    }
  }
}

}  // namespace baker::glsl
