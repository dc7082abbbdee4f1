#include "compiler/frontend/source_debug.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstring>
#include <map>

#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/instruction_words.hpp"

namespace baker {
namespace {

using ir::Op;
using ir::spirv_header_words;

constexpr uint8_t escape = 0x7F;  ///< Two hexadecimal digits follow it.
constexpr size_t bound_word = 3;

void append_instruction(Words& out, Op opcode, std::initializer_list<uint32_t> operands,
                        std::string_view text) {
  const size_t text_words = text.size() / 4 + 1;
  out.push_back(static_cast<uint32_t>(1 + operands.size() + text_words) << 16 |
                static_cast<uint32_t>(opcode));
  out.insert(out.end(), operands);
  out.resize(out.size() + text_words);
  std::memcpy(&out[out.size() - text_words], text.data(), text.size());
}

void append_sources(Words& out, uint32_t language, uint32_t version, std::span<const OriginalFile> files,
                    std::map<std::string, uint32_t> strings) {
  for (const OriginalFile& file : files) {
    if (strings.contains(file.name)) continue;
    strings[file.name] = out[bound_word]++;
    append_instruction(out, Op::String, {strings[file.name]}, file.name);
  }
  for (const OriginalFile& file : files) {
    const std::vector<std::string_view> pieces = ir::split_source_text(file.text);
    append_instruction(out, Op::Source, {language, version, strings[file.name]}, pieces.front());
    for (const std::string_view piece : std::span(pieces).subspan(1))
      append_instruction(out, Op::SourceContinued, {}, piece);
  }
}

}  // namespace

std::string to_ascii(std::string_view text) {
  std::string ascii;
  for (const uint8_t byte : text) {
    ascii += static_cast<char>(std::min(byte, escape));
    if (byte >= escape) ascii += fmt::format("{:x}", byte);
  }
  return ascii;
}

std::string from_ascii(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = text[at];
    if (byte == escape && at + 2 < text.size())
      at = std::from_chars(&text[at + 1], text.data() + at + 3, byte, 16).ptr - text.data() - 1;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Words with_original_sources(std::span<const uint32_t> module, std::span<const OriginalFile> files) {
  Words out(module.begin(), module.begin() + spirv_header_words);
  std::map<std::string, uint32_t> strings;
  for (const std::span<const uint32_t> instruction : ir::instructions_in(module)) {
    const Op opcode = ir::opcode_of(instruction);
    if (opcode == Op::String) {
      const std::string text = from_ascii(reinterpret_cast<const char*>(&instruction[2]));
      strings[text] = instruction[1];
      append_instruction(out, Op::String, {instruction[1]}, text);
    } else if (opcode == Op::Source) {
      append_sources(out, instruction[1], instruction[2], files, strings);
    } else if (opcode != Op::SourceContinued) {
      out.insert(out.end(), instruction.begin(), instruction.end());
    }
  }
  return out;
}

}  // namespace baker
