#include <cstring>

#include "compiler/spirv/coder.hpp"
#include "compiler/spirv/reader.hpp"
#include "tests/fuzz/target.hpp"

void try_input(std::string_view bytes) {
  using namespace baker;
  if (const std::optional<std::string> coded = encode_spirv(bytes)) must_hold(decode_spirv(*coded) == bytes);
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  const auto module =
      ir::read_module(words, bytes.size() % 2 == 0 ? ir::DebugInfo::keep : ir::DebugInfo::drop);
  must_hold(module || !module.error().message.empty());
}
