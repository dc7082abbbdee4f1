#include "compiler/ir/instruction.hpp"

namespace baker::ir {

void throw_broken_invariant(const char* message) { throw BrokenInvariant{message}; }

std::string unpack_string(Literals words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::vector<uint32_t> pack_string(std::string_view text) {
  std::vector<uint32_t> words(text.size() / sizeof(uint32_t) + 1);
  text.copy(reinterpret_cast<char*>(words.data()), text.size());
  return words;
}

}  // namespace baker::ir
