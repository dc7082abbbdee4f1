// The instructions of NonSemantic.Shader.DebugInfo. In the IR each is an OpExtInst whose first operand is the
// instruction set, so the operands that the specification lists start at 1.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// OpenCL.DebugInfo.100 has the same numbers for those below 100.
enum class DebugOp : uint32_t {
  compilation_unit = 1,
  type_basic = 2,
  global_variable = 18,
  function = 20,
  lexical_block = 21,
  scope = 23,
  no_scope = 24,
  inlined_at = 25,
  declare = 28,
  value = 29,
  source = 35,
  function_definition = 101,
  source_continued = 102,
  line = 103,
  entry_point = 107,
  last_of_version_100 = 108,
};

/// Empty for an instruction that is not debug information.
std::optional<DebugOp> debug_op_of(const Module& module, Id id);

/// The module's first DebugCompilationUnit of NonSemantic.Shader.DebugInfo, or none.
Id find_compilation_unit(const Module& module);

/// A new instruction in the same instruction set as `unit`. It is not yet in a block or among the globals.
Id add_debug_instruction(Module& module, Id unit, DebugOp op, Ids operands);

Id add_string(Module& module, std::string_view text);

struct DebugSourceText {
  Id source = Id::none;
  std::string text;  ///< With that of each DebugSourceContinued. It is empty if the file is not embedded.
};
std::vector<DebugSourceText> debug_source_texts(const Module& module);

/// The file, first line and first column of a DebugLine.
SourceLocation location_of_debug_line(const Module& module, Id line);

/// Splits a source text, between UTF-8 characters, into pieces that each fit in an OpSource or an OpString.
/// There is at least one piece. The text ends at its first NUL, as every string in SPIR-V does.
std::vector<std::string_view> split_source_text(std::string_view text);

}  // namespace baker::ir
