#pragma once

#include <utility>

#include "compiler/ir/instruction.hpp"

namespace baker::ir {

inline uint32_t hash_of(const Instruction& instruction) {
  uint64_t hash =
      mix_hash(0, uint64_t{index_of(instruction.type)} << 16 | static_cast<uint16_t>(instruction.op));
  for (Id operand : instruction.operands) hash = mix_hash(hash, index_of(operand));
  for (uint32_t literal : instruction.literals) hash = mix_hash(hash, literal);
  return static_cast<uint32_t>(hash);
}

/// Finds instructions by content: an open-addressed table of ids, for interning and value numbering.
class ValueTable {
 public:
  /// The entry with this hash that `matches`, or none. The caller may overwrite an entry that was found.
  template <class Predicate>
  Id& find(uint32_t hash, Predicate&& matches) {
    for (size_t place = hash;; ++place) {
      Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.id == Id::none || (slot.hash == hash && matches(slot.id))) return slot.id;
    }
  }

  void insert(uint32_t hash, Id id) {
    if (++count_ * 2 > slots_.size()) {
      for (Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 4))) {
        if (slot.id != Id::none) put(slot);
      }
    }
    put({hash, id});
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    Id id = Id::none;
  };

  void put(Slot slot) {
    size_t place = slot.hash;
    while (slots_[place & (slots_.size() - 1)].id != Id::none) ++place;
    slots_[place & (slots_.size() - 1)] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  size_t count_ = 0;
};

}  // namespace baker::ir
