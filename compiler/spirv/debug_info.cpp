#include "compiler/spirv/debug_info.hpp"

#include <algorithm>

#include "compiler/analysis/effects.hpp"
#include "compiler/ir/constants.hpp"

namespace baker::ir {

std::optional<DebugOp> debug_op_of(const Module& module, Id id) {
  return is_debug_info(module, module[id]) ? std::optional(module[id].as<DebugOp>(0)) : std::nullopt;
}

Id find_compilation_unit(const Module& module) {
  const auto found = std::ranges::find_if(module.globals, [&](Id id) {
    return debug_op_of(module, id) == DebugOp::compilation_unit &&
           unpack_string(module[module[id].operands[0]].literals).starts_with("NonSemantic.");
  });
  return found != module.globals.end() ? *found : Id::none;
}

Id add_debug_instruction(Module& module, Id unit, DebugOp op, Ids operands) {
  std::vector<Id> all{module[unit].operands[0]};
  all.insert(all.end(), operands.begin(), operands.end());
  const Id id = module.add(Op::ExtInst, module[unit].type, all, {static_cast<uint32_t>(op)});
  module[id].early_literals = 0b10;  // The instruction's number follows the set.
  return id;
}

Id add_string(Module& module, std::string_view text) {
  return module.add(Op::String, Id::none, {}, pack_string(text));
}

std::vector<DebugSourceText> debug_source_texts(const Module& module) {
  std::vector<DebugSourceText> files;
  for (const Id id : module.globals) {
    const std::optional<DebugOp> op = debug_op_of(module, id);
    const Ids operands = module[id].operands;
    if (op == DebugOp::source)
      files.push_back({id, operands.size() > 2 ? unpack_string(module[operands[2]].literals) : ""});
    if (op == DebugOp::source_continued && !files.empty())
      files.back().text += unpack_string(module[operands[1]].literals);
  }
  return files;
}

SourceLocation location_of_debug_line(const Module& module, Id line) {
  // The operands are a DebugSource, the first and last line, and the first and last column.
  const Ids operands = module[line].operands;
  return {module[operands[1]].operands[1], constant_index(module, operands[2]).value_or(0),
          constant_index(module, operands[4]).value_or(0)};
}

std::vector<std::string_view> split_source_text(std::string_view text) {
  constexpr size_t max_bytes = 4 * (0xFFFF - 4) - 1;  // OpSource has four other words, and the text a NUL.
  text = text.substr(0, text.find('\0'));
  std::vector<std::string_view> pieces;
  do {
    size_t size = std::min(text.size(), max_bytes);
    for (int backed = 0; backed < 3 && size < text.size() && (text[size] & 0xC0) == 0x80; ++backed) --size;
    pieces.push_back(text.substr(0, size));
    text.remove_prefix(size);
  } while (!text.empty());
  return pieces;
}

}  // namespace baker::ir
