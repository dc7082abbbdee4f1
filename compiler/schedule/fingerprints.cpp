#include "compiler/schedule/fingerprints.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t max_global_depth = 32;

}  // namespace

uint64_t Fingerprints::of_own_words(Id id) const {
  const Instruction& instruction = module_[id];
  uint64_t hash = mix_hash(instruction.flags.relaxed ? 1 : 2, static_cast<uint16_t>(instruction.op));
  for (uint32_t literal : instruction.literals) hash = mix_hash(hash, literal);
  for (const AppliedDecoration& decoration : module_.decorations(id)) {
    hash = mix_hash(hash, static_cast<uint32_t>(decoration.kind));
    for (uint32_t literal : decoration.literals) hash = mix_hash(hash, literal);
  }
  return hash;
}

uint64_t Fingerprints::of_global(Id id, uint32_t depth) {
  if (id == Id::none || prints_.get(id) != 0) return prints_.get(id);
  uint64_t hash = of_own_words(id);
  if (depth < max_global_depth && !module_.forward_pointers.contains(id)) {  // Types recurse there.
    hash = mix_hash(hash, of_global(module_[id].type, depth + 1));
    for (Id operand : module_[id].operands) hash = mix_hash(hash, of_global(operand, depth + 1));
  }
  return prints_[id] = hash | 1;
}

void Fingerprints::record(Id id, uint64_t context) {
  uint64_t hash = mix_hash(mix_hash(of_own_words(id), context), of(module_[id].type));
  for (Id operand : module_[id].operands) hash = mix_hash(hash, of(operand));
  prints_[id] = hash | 1;
}

}  // namespace baker::ir
