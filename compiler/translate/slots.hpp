// Gives resources their slots in an API that has no descriptor sets.
//
// SPIRV-Cross would number the resources that a module uses, so a slot would move whenever a permutation
// left another resource out. Here a slot depends on the resource's own set and binding and on the options
// alone. It is therefore the same in every permutation, stage and shader, and no translation needs another.
// The price is that two resources can meet in one slot, which is an error.
#pragma once

#include "compiler/translate/shader.hpp"

namespace baker::cross {

using Descriptor = Reflection::Descriptor;
using NativeBinding = Reflection::NativeBinding;

/// One of an API's tables of slots, such as Metal's buffers or Direct3D's `t` registers.
struct SlotTable {
  std::string_view kind;  ///< As the reflection names it.
  std::string_view noun;  ///< A slot's number follows it in a message.
  /// The descriptor sets share this many slots. Set 0 starts at the first, set 1 in the middle, set 2 at
  /// three quarters and set 3 at one quarter, and each wraps around at the end.
  uint32_t range = 0;
  uint32_t limit = UINT32_MAX;  ///< The number of slots that the API has, if it is the same on all devices.
  /// The kinds of HLSL register that end up in this table. HLSL numbers each kind from 0, so each further
  /// kind counts as the next set.
  std::string_view registers;
  bool has_spaces = false;  ///< The set is the space, and the binding the slot.
};

/// 'b', 't', 's' or 'u', as HLSL would declare it.
char register_kind_of(const Descriptor& descriptor);

/// Collects the bindings of `shader.native`. Each function that adds one returns its position there.
class Slots {
 public:
  explicit Slots(Shader& shader) : shader_(shader) {}

  size_t add(const SlotTable& table, const Descriptor& descriptor);
  /// By default they take the first slot after the table's range.
  size_t add_push_constants(const SlotTable& table);
  /// A buffer that the translation needs beside the shader's own. It goes in the slot after that one.
  size_t add_auxiliary(const SlotTable& table, const char* source);

  /// Takes back the binding that was added last.
  void remove_last();

  /// The slot that the `slots` option gives to this name, if any.
  std::optional<uint32_t> chosen_for(std::string_view name) const;

  NativeBinding& operator[](size_t position) { return shader_.native.bindings[position]; }

  /// The position of the first binding that has the same slot, which is its own unless it is an alias.
  uint32_t first_alias_of(size_t position) const;

  /// Fails if a slot is past its table's limit or is taken twice. With `allows_aliases`, variables that have
  /// the same descriptor may share it.
  Result<void> check(bool allows_aliases) const;

 private:
  struct Placement {
    const SlotTable* table = nullptr;
    char register_kind = 0;  ///< In HLSL, resources of different kinds may have one binding.
  };

  uint32_t without_shift(const Descriptor& descriptor) const;
  size_t add_buffer(const SlotTable& table, const char* source, std::string name, uint32_t slot);

  Shader& shader_;
  std::vector<Placement> placements_;  ///< One for each binding.
};

}  // namespace baker::cross
