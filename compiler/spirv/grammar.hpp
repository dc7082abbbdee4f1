// The shape of every instruction, from tables that generate_grammar.py makes at build time.
#pragma once

#include <span>
#include <string_view>

#include "compiler/spirv/enums.hpp"

namespace baker::ir {

inline constexpr uint32_t spirv_magic = 0x07230203;
inline constexpr uint32_t spirv_header_words = 5;
constexpr uint32_t spirv_version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

/// OpExtInstWithForwardRefsKHR, which older grammars do not name.
inline constexpr Op ext_inst_with_forward_refs{4433};

enum class OperandForm : uint8_t {
  id,
  word,
  string,
  number,
  opcode,
  choice,
  mask,
  id_then_word,
  switch_case
};
enum class Quantifier : uint8_t { one, optional, any };

struct TableRange {
  uint16_t first;
  uint16_t count;
};

struct OperandSpec {
  OperandForm form;
  Quantifier quantifier;
  TableRange enumerants;
};

struct Enumerant {
  uint32_t value;
  TableRange parameters;
};

struct OpcodeSpec {
  bool has_type;
  bool has_result;
  bool is_type;
  TableRange operands;  ///< Those after the type and the result.
};

bool is_known(Op op);
const OpcodeSpec& spec_of(Op op);
std::string_view name_of(Op op);
std::string_view built_in_name(uint32_t value);
std::string_view dimension_name(uint32_t value);
std::string_view image_format_name(uint32_t value);
std::span<const OperandSpec> operands_in(TableRange range);
/// Null for a value that the grammar does not list.
const Enumerant* find_enumerant(const OperandSpec& operand, uint32_t value);

constexpr bool is_glsl(Op op) { return static_cast<uint16_t>(op) >= glsl_opcode_base; }

}  // namespace baker::ir
