// Vulkan matches varyings by location, and lets a fragment shader declare only some. Direct3D packs each
// stage's varyings into registers in their order, and needs both stages to arrive at the same registers.
//
// So the position comes first, each scalar and vector is widened to fill a register, and each gap between
// locations gets a filler. SPIRV-Cross has no option for that, but it declares the varyings in one struct,
// in order of location, and copies each in or out by a statement of its own.
#include "compiler/translate/hlsl_signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace baker::cross {
namespace {

constexpr std::string_view varying_semantic = " : TEXCOORD";

void replace_first(std::string& text, std::string_view old_text, std::string_view new_text) {
  if (const size_t at = text.find(old_text); at != text.npos) text.replace(at, old_text.size(), new_text);
}

/// A line such as "    nointerpolation float2 uv[3] : TEXCOORD4;".
struct SignatureElement {
  explicit SignatureElement(const std::string& line) {
    const size_t semantic = line.find(varying_semantic);
    const size_t name_start = line.rfind(' ', semantic - 1) + 1;
    const size_t type_start = line.rfind(' ', name_start - 2) + 1;
    qualifiers = line.substr(0, type_start);
    type = line.substr(type_start, name_start - 1 - type_start);
    name = line.substr(name_start, semantic - name_start);
    location = static_cast<uint32_t>(std::stoul(line.substr(semantic + varying_semantic.size())));
  }

  bool is_matrix() const { return type.size() > 3 && type[type.size() - 2] == 'x'; }
  bool is_vector() const { return !is_matrix() && type.back() >= '2' && type.back() <= '4'; }

  uint32_t locations() const {
    uint32_t count = is_matrix() ? static_cast<uint32_t>(type[type.size() - 3] - '0') : 1;
    for (size_t at = 0; (at = name.find('[', at)) != name.npos;)
      count *= static_cast<uint32_t>(std::strtoul(&name[++at], nullptr, 10));
    return count;
  }

  std::string qualifiers;
  std::string type;
  std::string name;
  uint32_t location = 0;
};

/// Widens a scalar or a vector to four components, and makes the statement that copies it take the first few.
void widen(SignatureElement& member, std::string& hlsl, bool is_output) {
  if (member.is_matrix() || member.name.contains('[')) return;
  const size_t components = member.is_vector() ? static_cast<size_t>(member.type.back() - '0') : 1;
  if (components == 4) return;
  if (member.is_vector()) member.type.pop_back();
  member.type += '4';
  const std::string use = (is_output ? "stage_output." : "stage_input.") + member.name;
  const char* after = is_output ? " =" : ";";
  replace_first(hlsl, use + after, fmt::format("{}.{}{}", use, std::string_view("xyz", components), after));
}

}  // namespace

void pad_varyings(std::string& hlsl, Stage stage) {
  if (stage != Stage::vert && stage != Stage::frag) return;
  const bool is_output = stage == Stage::vert;
  const std::string opening = fmt::format("struct SPIRV_Cross_{}\n{{\n", is_output ? "Output" : "Input");
  const size_t found = hlsl.find(opening);
  if (found == hlsl.npos) return;
  const size_t start = found + opening.size();
  const size_t size = hlsl.find("};", start) - start;

  std::string position = is_output ? "" : "    float4 unused_position : SV_Position;\n";
  std::string members;
  uint32_t next_location = 0;
  std::istringstream lines(hlsl.substr(start, size));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(" : SV_Position;")) {
      position = line + '\n';
    } else if (!line.contains(varying_semantic)) {
      members += line + '\n';
    } else {
      SignatureElement member(line);
      // Three components are within any register of the other stage but a narrow matrix's or array's, and no
      // two such fillers fit into one register.
      for (; next_location < member.location; ++next_location)
        members += fmt::format("    float3 unused_{0}{1}{0};\n", next_location, varying_semantic);
      next_location = member.location + member.locations();
      widen(member, hlsl, is_output);
      members += fmt::format("{}{} {}{}{};\n", member.qualifiers, member.type, member.name, varying_semantic,
                             member.location);
    }
  }
  // The statements come after the struct, so editing them has not moved it.
  hlsl.replace(start, size, position + members);
  if (is_output)
    replace_first(hlsl, "SPIRV_Cross_Output stage_output;",
                  "SPIRV_Cross_Output stage_output = (SPIRV_Cross_Output)0;");
}

}  // namespace baker::cross
