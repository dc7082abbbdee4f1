#include "define_probe.hpp"

#include <charconv>
#include <set>

#include "words.hpp"

namespace baker::unreal {
namespace {

// A name would be expanded, so its position in the list follows the first marker.
constexpr std::string_view begin_marker = "shader_baker_begin_";
constexpr std::string_view end_marker = "shader_baker_end";

bool is_probed(std::string_view name) {
  return name.substr(0, 2) != "__" && name.substr(0, 13) != "shader_baker_" && name != "defined" &&
         name != "_Pragma" && name != DefineProbe::control_macro;
}

std::string trimmed(const std::string& text) {
  constexpr const char* spaces = " \t\r\n";
  const size_t first = text.find_first_not_of(spaces);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

}  // namespace

DefineProbe::DefineProbe(const std::vector<std::string>& sources) {
  std::set<std::string_view> names;
  for (const std::string& text : sources) {
    for_each_identifier(text, [&](std::string_view name, std::string_view) {
      if (is_probed(name)) names.insert(name);
    });
  }
  names_.assign(names.begin(), names.end());
  names_.emplace_back(control_macro);
}

std::string DefineProbe::source() const {
  std::string text;
  for (size_t at = 0; at < names_.size(); ++at) {
    text += "#ifdef " + names_[at] + '\n' + std::string(begin_marker) + std::to_string(at) + ' ' +
            names_[at] + ' ' + std::string(end_marker) + "\n#endif\n";
  }
  return text;
}

std::optional<std::map<std::string, std::string>> DefineProbe::read(const std::string& preprocessed) const {
  std::map<std::string, std::string> defines;
  for (size_t at = 0; (at = preprocessed.find(begin_marker, at)) != preprocessed.npos;) {
    at += begin_marker.size();
    const size_t end = preprocessed.find(end_marker, at);
    if (end == preprocessed.npos) return std::nullopt;
    size_t position = names_.size();
    const char* value = std::from_chars(&preprocessed[at], &preprocessed[end], position).ptr;
    if (position >= names_.size()) return std::nullopt;
    defines[names_[position]] = trimmed({value, &preprocessed[end]});
  }
  if (defines[control_macro] != "1") return std::nullopt;
  defines.erase(control_macro);
  return defines;
}

}  // namespace baker::unreal
