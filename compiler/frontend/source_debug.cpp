#include "compiler/frontend/source_debug.hpp"

#include <cstring>
#include <map>

namespace baker {
namespace {

constexpr uint32_t op_source_continued = 2;
constexpr uint32_t op_source = 3;
constexpr uint32_t op_string = 7;
constexpr size_t header_words = 5;
constexpr size_t bound_word = 3;
constexpr size_t max_text_bytes = 4 * (0xFFFF - 4) - 1;  ///< What one `OpSource` has room for.

void append_instruction(Words& out, uint32_t opcode, std::initializer_list<uint32_t> operands,
                        std::string_view text) {
  const size_t text_words = text.size() / 4 + 1;
  out.push_back(static_cast<uint32_t>(1 + operands.size() + text_words) << 16 | opcode);
  out.insert(out.end(), operands);
  out.resize(out.size() + text_words);
  std::memcpy(&out[out.size() - text_words], text.data(), text.size());
}

/// As much as fits an instruction, ending between two UTF-8 characters.
std::string_view take_piece(std::string_view& text) {
  size_t size = std::min(text.size(), max_text_bytes);
  for (int backed = 0; backed < 3 && size < text.size() && (text[size] & 0xC0) == 0x80; ++backed) --size;
  const std::string_view piece = text.substr(0, size);
  text.remove_prefix(size);
  return piece;
}

void append_sources(Words& out, uint32_t language, uint32_t version, std::span<const OriginalFile> files,
                    std::map<std::string_view, uint32_t> strings) {
  for (const OriginalFile& file : files) {
    if (strings.contains(file.name)) continue;
    strings[file.name] = out[bound_word]++;
    append_instruction(out, op_string, {strings[file.name]}, file.name);
  }
  for (const OriginalFile& file : files) {
    std::string_view text = file.text.c_str();  // A string in SPIR-V ends at its first NUL.
    append_instruction(out, op_source, {language, version, strings[file.name]}, take_piece(text));
    while (!text.empty()) append_instruction(out, op_source_continued, {}, take_piece(text));
  }
}

}  // namespace

Words with_original_sources(std::span<const uint32_t> module, std::span<const OriginalFile> files) {
  Words out(module.begin(), module.begin() + header_words);
  std::map<std::string_view, uint32_t> strings;
  for (std::span<const uint32_t> rest = module.subspan(header_words); !rest.empty();) {
    const std::span<const uint32_t> instruction = rest.first(rest[0] >> 16);
    rest = rest.subspan(instruction.size());
    const uint32_t opcode = instruction[0] & 0xFFFF;
    if (opcode == op_string) strings[reinterpret_cast<const char*>(&instruction[2])] = instruction[1];
    if (opcode == op_source) {
      append_sources(out, instruction[1], instruction[2], files, strings);
    } else if (opcode != op_source_continued) {
      out.insert(out.end(), instruction.begin(), instruction.end());
    }
  }
  return out;
}

}  // namespace baker
