#include "compiler/spirv/reader.hpp"

#include <fmt/core.h>

#include <map>

#include "compiler/ir/constants.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/operands.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t largest_bound = 4'194'303;  // One of SPIR-V's universal limits.
constexpr Op member_decorate_id{5127};         // OpMemberDecorateIdEXT, which older grammars do not name.

/// Checked before anything else, so that a damaged file is never mistaken for a newer one.
void check_framing(Literals words) {
  expect(words.size() > spirv_header_words && words[0] == spirv_magic,
         "it does not start with a SPIR-V header");
  expect(words[3] <= largest_bound, "its id bound is past the limit of 4194303");
  for (uint32_t at = spirv_header_words; at < words.size(); at += words[at] >> 16) {
    expect(words[at] >> 16 != 0, "an instruction has no length");
    expect(words[at] >> 16 <= words.size() - at, "it ends in the middle of an instruction");
  }
}

class ModuleReader {
 public:
  ModuleReader(Literals words, DebugInfo debug_info)
      : words_(words), keep_debug_(debug_info == DebugInfo::keep) {}

  /// An error in the instruction that was being read when `run` threw.
  ReadFailure failure(std::string message) const {
    const SourceLocation& location = module_.locations[location_];
    return {.message = std::move(message),
            .file = location_ != 0 ? unpack_string(module_[location.file].literals) : "",
            .line = location.line};
  }

  Module run(DeclaredNames* names) {
    check_framing(words_);
    module_.version = words_[1];
    module_.generator = words_[2];
    expect((module_.version & 0xff0000ff) == 0 && module_.version >= spirv_version(1, 0),
           "its version is malformed");
    if (module_.version > spirv_version(1, 6)) throw BeyondGrammar{"a version of SPIR-V after 1.6"};
    ids_.resize(words_[3]);
    for (uint32_t at = spirv_header_words; at < words_.size(); at += words_[at] >> 16) {
      read(static_cast<Op>(words_[at] & 0xffff), words_.from(at).first(words_[at] >> 16).from(1));
    }
    finish();
    if (names != nullptr) *names = DeclaredNames(words_, module_, ids_);
    return std::move(module_);
  }

 private:
  /// An id is reserved at its first mention, and is a Nop until its definition comes.
  Id id_for(uint32_t number) {
    expect(number != 0 && number < ids_.size(), "an id is out of bounds");
    if (ids_[number] == Id::none) ids_[number] = module_.add(Op::Nop);
    return ids_[number];
  }

  void read(Op op, Literals words) {
    if (!is_known(op) || is_glsl(op))
      throw BeyondGrammar{fmt::format("opcode {}", static_cast<uint16_t>(op))};
    const OpcodeSpec& spec = spec_of(op);
    const Id type = spec.has_type ? id_for(words[0]) : Id::none;
    expect(!spec.has_type || spec_of(module_[type].op).is_type, "a result's type is not a type");
    const uint32_t result = spec.has_result ? words[spec.has_type] : 0;
    words = words.from(spec.has_type + spec.has_result);
    if (op == Op::ExtInst && glsl_sets_.contains(id_for(words[0]))) {
      if (words[1] == 0 || words[1] >= opcode_limit - glsl_opcode_base)
        throw BeyondGrammar{"a GLSL.std.450 function"};
      op = static_cast<Op>(glsl_opcode_base + words[1]);
      words = words.from(2);
    }
    const bool wide_cases = op == Op::Switch && module_.facts_of_value(id_for(words[0])).bits == 64;
    if (!keep_debug_ && is_debug_instruction(op)) return;
    decode_operands(op, words, wide_cases ? 2 : 1, decoded_);
    operands_.clear();
    for (uint32_t number : decoded_.ids) operands_.push_back(id_for(number));
    if (read_without_instruction(op)) return;

    const Id id = spec.has_result ? id_for(result) : module_.add(Op::Nop);
    Instruction& instruction = module_[id];
    expect(instruction.op == Op::Nop, "an id is defined twice");
    module_.rewrite(id, op, operands_, decoded_.literals);
    instruction.type = type;
    instruction.early_literals = decoded_.early_literals;
    instruction.location = location_;
    if (op == Op::Undef || (function_ == nullptr && op != Op::Function)) {
      const Id kept = place_global(id);
      if (spec.has_result) ids_[result] = kept;
    } else {
      place_in_function(id);
    }
  }

  static bool is_debug_instruction(Op op) {
    return op == Op::Name || op == Op::MemberName || op == Op::Line || op == Op::Source ||
           op == Op::SourceContinued || op == Op::SourceExtension || op == Op::ModuleProcessed;
  }

  /// Reads the instructions that the IR stores as a field of the module or of another instruction.
  bool read_without_instruction(Op op) {
    const Literals literals = decoded_.literals;
    if (op == member_decorate_id) {
      decorate(op, literals[0], literals.from(1));
      return true;
    }
    switch (op) {
      case Op::Nop: break;
      case Op::Capability: module_.capabilities.push_back(static_cast<Capability>(literals[0])); break;
      case Op::Extension: module_.extensions.push_back(unpack_string(literals)); break;
      case Op::EntryPoint:
        module_.entry_points.push_back({static_cast<ExecutionModel>(literals[0]),
                                        operands_[0],
                                        unpack_string(literals.from(1)),
                                        {operands_.begin() + 1, operands_.end()}});
        break;
      case Op::Name: module_.names[operands_[0]].push_back({.text = unpack_string(literals)}); break;
      case Op::MemberName:
        module_.names[operands_[0]].push_back({literals[0], unpack_string(literals.from(1))});
        break;
      case Op::Line:
        expect(module_[operands_[0]].op == Op::String, "OpLine names no file");
        location_ = static_cast<uint32_t>(module_.locations.size());
        module_.locations.push_back({operands_[0], literals[0], literals[1]});
        break;
      case Op::NoLine: location_ = 0; break;
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString: decorate(op, AppliedDecoration::whole, literals); break;
      case Op::MemberDecorate:
      case Op::MemberDecorateString: decorate(op, literals[0], literals.from(1)); break;
      case Op::GroupDecorate:
      case Op::GroupMemberDecorate: apply_group(op == Op::GroupMemberDecorate); break;
      case Op::TypeForwardPointer: module_.forward_pointers.insert(operands_[0]); break;
      case Op::FunctionEnd:
        expect(function_ != nullptr, "OpFunctionEnd is outside a function");
        drop_trailing_end_of_scope();
        function_ = nullptr;
        block_ = Id::none;
        location_ = 0;
        break;
      default: return false;
    }
    return true;
  }

  void decorate(Op op, uint32_t member, Literals literals) {
    expect(module_.globals.empty() && module_.functions.empty(), "a decoration comes after the types");
    decorations_[operands_[0]].push_back({member,
                                          static_cast<Decoration>(literals[0]),
                                          op,
                                          {literals.begin() + 1, literals.end()},
                                          {operands_.begin() + 1, operands_.end()}});
  }

  void apply_group(bool to_members) {
    const std::vector<AppliedDecoration> group = decorations_[operands_[0]];
    for (size_t target = 1; target < operands_.size(); ++target) {
      for (AppliedDecoration decoration : group) {
        if (to_members) {
          decoration.member = decoded_.literals[target - 1];
          decoration.op = decoration.op == Op::DecorateString ? Op::MemberDecorateString : Op::MemberDecorate;
        }
        decorations_[operands_[target]].push_back(std::move(decoration));
      }
    }
  }

  /// Returns the id that stands for it: equal constants become one.
  Id place_global(Id id) {
    const Instruction& instruction = module_[id];
    switch (instruction.op) {
      case Op::String:
      case Op::DecorationGroup: return id;
      case Op::ExtInstImport:
        if (unpack_string(instruction.literals) == "GLSL.std.450") glsl_sets_.insert(id);
        return id;
      case Op::MemoryModel:
      case Op::SamplerImageAddressingModeNV: module_.models.push_back(id); return id;
      case Op::ExecutionMode:
      case Op::ExecutionModeId: module_.execution_modes.push_back(id); return id;
      default: break;
    }
    if (is_debug_instruction(instruction.op)) {
      module_.source_info.push_back(id);
      return id;
    }
    if (!spec_of(instruction.op).has_result) {
      expect(name_of(instruction.op).contains("Decorate") || !is_core(instruction.op),
             "an instruction is outside a function");
      throw BeyondGrammar{fmt::format("{} outside a function", name_of(instruction.op))};
    }
    return define_global(id);
  }

  static bool is_core(Op op) { return op <= Op::PtrDiff; }

  Id define_global(Id id) {
    const Instruction& instruction = module_[id];
    const bool is_type = spec_of(instruction.op).is_type;
    for (Id operand : instruction.operands) {
      const bool defined = operand != id && module_[operand].op != Op::Nop;
      const bool may_come_later = instruction.op == ext_inst_with_forward_refs ||
                                  (is_type && operand != id && module_.forward_pointers.contains(operand));
      expect(defined || may_come_later, "a global uses an id before its definition");
    }
    expect(instruction.op == Op::TypePointer || !module_.forward_pointers.contains(id) ||
               !is_core(instruction.op),
           "a forward pointer is not a pointer");
    if (is_type) module_.describe_type(id);
    if (!decorations_.contains(id) &&
        (is_type || is_constant(instruction.op) || instruction.op == Op::Undef)) {
      // Types keep their identity even where SPIR-V lets two have one shape.
      if (const Id earlier = module_.adopt(id); earlier != id && !is_type) {
        module_.replace(id, earlier);
        merged_in_function_ |= function_ != nullptr;
        return earlier;
      }
    }
    module_.globals.push_back(id);
    return id;
  }

  void place_in_function(Id id) {
    Instruction& instruction = module_[id];
    if (instruction.op == Op::Function) {
      expect(function_ == nullptr, "a function starts inside another");
      function_ = &module_.functions.emplace_back(Function{.id = id});
    } else if (instruction.op == Op::FunctionParameter) {
      function_->parameters.push_back(id);
    } else if (instruction.op == Op::Label) {
      instruction.block = instruction.previous = instruction.next = block_ = id;
      instruction.location = 0;
      if (!function_->blocks.empty()) location_ = 0;
      function_->blocks.push_back(id);
    } else if (instruction.op == Op::Variable) {
      function_->variables.push_back(id);
    } else {
      expect(block_ != Id::none, "an instruction is outside a block");
      module_.insert(id, block_);
    }
  }

  /// dxc writes a DebugNoScope after a function's last terminator, where the scope has ended anyway.
  void drop_trailing_end_of_scope() {
    if (block_ != Id::none && debug_op_of(module_, module_.terminator(block_)) == DebugOp::no_scope)
      module_.unlink(module_.terminator(block_));
  }

  void attach_decorations(Id id, std::vector<AppliedDecoration>& list) {
    Flags& flags = module_[id].flags;
    std::erase_if(list, [&](const AppliedDecoration& each) {
      if (each.member != AppliedDecoration::whole) return false;
      if (each.kind == Decoration::RelaxedPrecision) return flags.relaxed = true;
      if (each.kind == Decoration::NoContraction) return flags.precise = true;
      return each.kind == Decoration::NonUniform && (flags.non_uniform = true);
    });
    for (AppliedDecoration& each : list) {
      for (Id& operand : each.operands) operand = module_.resolve(operand);
    }
    module_.set_decorations(id, std::move(list));
  }

  void finish() {
    expect(function_ == nullptr, "it ends inside a function");
    expect(!module_.models.empty(), "it has no memory model");
    expect(!module_.entry_points.empty() || module_.has(Capability::Linkage), "it has no entry point");
    for (Id id : ids_) expect(id == Id::none || module_[id].op != Op::Nop, "an id is used but never defined");
    if (module_.has(Capability::Kernel)) throw BeyondGrammar{"the Kernel capability"};
    for (auto& [id, list] : decorations_) attach_decorations(id, list);
    for (Id mode : module_.execution_modes) module_.resolve_operands(module_[mode]);
    if (!merged_in_function_) return;
    for (const Function& function : module_.functions) module_.resolve_operands(function);
  }

  Literals words_;
  bool keep_debug_;
  bool merged_in_function_ = false;  ///< An OpUndef, which a phi may have named already.
  Module module_;
  std::vector<Id> ids_;
  IdSet glsl_sets_;
  std::map<Id, std::vector<AppliedDecoration>> decorations_;
  DecodedOperands decoded_;
  std::vector<Id> operands_;
  Function* function_ = nullptr;
  Id block_ = Id::none;
  uint32_t location_ = 0;
};

}  // namespace

std::expected<Module, ReadFailure> read_module(std::span<const uint32_t> words, DebugInfo debug_info,
                                               DeclaredNames* names) {
  ModuleReader reader(words, debug_info);
  try {
    return reader.run(names);
  } catch (const BrokenInvariant& error) {
    return std::unexpected(reader.failure("invalid SPIR-V: " + error.message));
  } catch (const BeyondGrammar& unknown) {
    return std::unexpected(
        ReadFailure{"the module uses " + unknown.what + ", which this build does not know", true});
  }
}

}  // namespace baker::ir
