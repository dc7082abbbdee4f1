#include "compiler/spirv/grammar.hpp"

#include <algorithm>

namespace baker::ir {
namespace {

struct EnumerantName {
  uint32_t value;
  char text[64];
};

#include "compiler/spirv/grammar_tables.inc"

std::string_view name_in(std::span<const EnumerantName> names, uint32_t value) {
  const auto found = std::ranges::find(names, value, &EnumerantName::value);
  return found != names.end() ? found->text : "unknown";
}

uint16_t position_of(Op op) {
  const auto opcode = static_cast<uint16_t>(op);
  return opcode < opcode_limit ? opcode_positions[opcode] : 0;
}

}  // namespace

bool is_known(Op op) { return position_of(op) != 0; }
const OpcodeSpec& spec_of(Op op) { return opcode_specs[position_of(op)]; }
std::string_view name_of(Op op) { return opcode_names[position_of(op)]; }
std::string_view built_in_name(uint32_t value) { return name_in(built_in_names, value); }
std::string_view dimension_name(uint32_t value) { return name_in(dimension_names, value); }
std::string_view image_format_name(uint32_t value) { return name_in(image_format_names, value); }
std::span<const OperandSpec> operands_in(TableRange range) {
  return {operand_specs + range.first, range.count};
}

const Enumerant* find_enumerant(const OperandSpec& operand, uint32_t value) {
  const std::span known(enumerant_specs + operand.enumerants.first, operand.enumerants.count);
  const auto found = std::ranges::lower_bound(known, value, {}, &Enumerant::value);
  return found != known.end() && found->value == value ? &*found : nullptr;
}

}  // namespace baker::ir
