// Every number is a little-endian 32-bit word.
//
// container:     "DXBC", a digest of 16 bytes, version, size, the count of parts, and each one's offset
// part:          name, size, bytes
// DXIL and STAT: version, size, "DXIL", version, the bitcode's offset from that "DXIL", and its size
// RDAT:          version, the count of sections, and each one's offset. A section is a type, a size and bytes
// table:         the count of rows, their stride, and the rows
#include "compiler/reflect/dxil_container.hpp"

#include <cstring>

namespace baker::dxil {
namespace {

std::string_view slice(std::string_view bytes, size_t offset, size_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset ? bytes.substr(offset, size)
                                                                 : throw Malformed{};
}

uint32_t word_at(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, slice(bytes, offset, sizeof word).data(), sizeof word);
  return word;
}

std::string text_at(std::string_view bytes, size_t offset) {
  const std::string_view rest = slice(bytes, offset, bytes.size() - offset);
  return std::string(rest.substr(0, rest.find('\0')));
}

/// The parts of a container and the sections of runtime data are listed alike.
std::string_view find_listed(std::string_view bytes, size_t count_offset, uint32_t tag) {
  for (size_t at = 0; at < word_at(bytes, count_offset); ++at) {
    const size_t offset = word_at(bytes, count_offset + 4 + 4 * at);
    if (word_at(bytes, offset) == tag) return slice(bytes, offset + 8, word_at(bytes, offset + 4));
  }
  return {};
}

std::string_view row_of(std::string_view table, size_t row) {
  const size_t stride = word_at(table, 4);
  return row < word_at(table, 0) ? slice(table, 8 + row * stride, stride) : throw Malformed{};
}

}  // namespace

std::string_view part_of(std::string_view container, std::string_view name) {
  return container.starts_with("DXBC") ? find_listed(container, 28, word_at(name, 0)) : throw Malformed{};
}

std::string_view bitcode_to_reflect(std::string_view container) {
  std::string_view program = part_of(container, "STAT");
  if (program.empty()) program = part_of(container, "DXIL");
  return slice(program, size_t{8} + word_at(program, 16), word_at(program, 20));
}

std::string pdb_name_in(std::string_view container) {
  const std::string_view part = part_of(container, "ILDN");
  return part.empty() ? "" : text_at(part, 4);
}

std::vector<LibraryFunction> functions_in(std::string_view container) {
  constexpr uint32_t no_list = ~0U;
  const std::string_view data = part_of(container, "RDAT");
  const std::string_view strings = find_listed(data, 4, 1), lists = find_listed(data, 4, 2),
                         resources = find_listed(data, 4, 3), table = find_listed(data, 4, 4);
  std::vector<LibraryFunction> functions;
  for (size_t at = 0; !table.empty() && at < word_at(table, 0); ++at) {
    // A function's row has two names, a list of resources, a list of callees, and its kind.
    const std::string_view row = row_of(table, at);
    functions.push_back(
        {text_at(strings, word_at(row, 0)), text_at(strings, word_at(row, 4)), word_at(row, 16)});
    const size_t list = word_at(row, 8);
    for (size_t each = 0; list != no_list && each < word_at(lists, 4 * list); ++each) {
      const std::string_view resource = row_of(resources, word_at(lists, 4 * (list + 1 + each)));
      functions.back().resources.emplace_back(word_at(resource, 0), word_at(resource, 8));
    }
  }
  return functions;
}

}  // namespace baker::dxil
