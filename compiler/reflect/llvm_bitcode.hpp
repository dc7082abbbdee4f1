// Reads the types and the metadata of an LLVM 3.7 module, which is what DXIL is. Function bodies are skipped.
// The format is in https://llvm.org/docs/BitCodeFormat.html.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace baker::dxil {

/// Thrown wherever the bytes are not what DXIL has. It never leaves `reflect_dxil`.
struct Malformed {};

struct LlvmType {
  enum class Kind : uint8_t { other, scalar, vector, array, structure, pointer };

  Kind kind = Kind::other;
  uint32_t count = 0;           ///< A scalar's bits, or the length of a vector or an array.
  std::vector<uint32_t> parts;  ///< The types of the members, of the element or of the pointee.
  std::string name;
};

/// A string, a value or a list. All members are empty in a null.
struct Metadata {
  std::string text;
  std::optional<uint32_t> type;  ///< Of a value.
  uint32_t number = 0;           ///< The low bits of an integer constant.
  std::vector<uint32_t> items;   ///< Positions in `LlvmModule::metadata`.
};

struct LlvmModule {
  std::vector<LlvmType> types;
  std::vector<Metadata> metadata{1};  ///< The first is null.
  std::map<std::string, Metadata, std::less<>> named;

  const LlvmType& type(uint32_t id) const { return id < types.size() ? types[id] : throw Malformed{}; }
  /// It is null beyond the end of the list.
  const Metadata& item(const Metadata& list, size_t position) const {
    const uint32_t id = position < list.items.size() ? list.items[position] : 0;
    return id < metadata.size() ? metadata[id] : throw Malformed{};
  }
  /// It is null if there is none.
  const Metadata& find(std::string_view name) const {
    const auto found = named.find(name);
    return found != named.end() ? found->second : metadata[0];
  }
  /// In a list of tags and values. It is a null pointer if the tag is not there.
  const Metadata* tagged(const Metadata& list, uint32_t tag) const {
    for (size_t at = 0; at + 1 < list.items.size(); at += 2) {
      if (item(list, at).number == tag) return &item(list, at + 1);
    }
    return nullptr;
  }
};

LlvmModule read_bitcode(std::string_view bytes);

}  // namespace baker::dxil
