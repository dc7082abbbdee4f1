#include "compiler/frontend/debug_places.hpp"

#include <algorithm>
#include <map>

#include "compiler/ir/constants.hpp"
#include "compiler/spirv/debug_info.hpp"

namespace baker {
namespace {

using namespace ir;

class PlaceFitter {
 public:
  PlaceFitter(Module& module, Columns columns) : module_(module), columns_(columns) {
    for (const auto& [source, text] : debug_source_texts(module)) {
      for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        line_lengths_[source].push_back(end - start);
      }
    }
  }

  /// A declaration has its line and its column right after its DebugSource.
  void fit_declaration(Id id) {
    const Slice<Id> operands = module_[id].operands;
    for (uint32_t at = 1; at + 2 < operands.size(); ++at) {
      Id &line = operands[at + 1], &column = operands[at + 2];
      if (debug_op_of(module_, operands[at]) != DebugOp::source || !is_constant(module_, line) ||
          !is_constant(module_, column))
        continue;
      if (!has_column(operands[at], line, column)) clear(column);
      if (!has_line(operands[at], line)) clear(line);
    }
  }

  /// The operands are a DebugSource, the first and last line, and the first and last column.
  void fit_line(Id id) {
    const Slice<Id> operands = module_[id].operands;
    const Id source = operands[1];
    if (!has_line(source, operands[2])) return module_.erase(id);
    if (!has_line(source, operands[3])) operands[3] = operands[2];
    if (has_column(source, operands[2], operands[4]) && has_column(source, operands[3], operands[5]) &&
        (operands[2] != operands[3] || value_of(operands[4]) <= value_of(operands[5])))
      return;
    clear(operands[4]);
    clear(operands[5]);
  }

 private:
  uint32_t value_of(Id number) const { return constant_index(module_, number).value_or(0); }
  void clear(Id& number) { number = make_splat(module_, module_[number].type, 0); }

  /// A file without text may have any line and any column.
  bool has_line(Id source, Id line) const {
    const auto lengths = line_lengths_.find(source);
    return value_of(line) != 0 &&
           (lengths == line_lengths_.end() || value_of(line) <= lengths->second.size());
  }

  bool has_column(Id source, Id line, Id column) const {
    if (columns_ == Columns::unknown || !has_line(source, line)) return false;
    const auto lengths = line_lengths_.find(source);
    return lengths == line_lengths_.end() || value_of(column) <= lengths->second[value_of(line) - 1];
  }

  Module& module_;
  Columns columns_;
  std::map<Id, std::vector<size_t>> line_lengths_;  ///< In bytes, for each DebugSource that has text.
};

}  // namespace

void fit_debug_places_to_text(Module& module, Columns columns) {
  PlaceFitter fitter(module, columns);
  for (const Id id : module.globals) {
    if (debug_op_of(module, id)) fitter.fit_declaration(id);
  }
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id id, const Instruction&) {
      if (debug_op_of(module, id) == DebugOp::line) fitter.fit_line(id);
    });
  }
}

}  // namespace baker
