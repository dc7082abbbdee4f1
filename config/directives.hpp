// What a source's directives say, read line by line without preprocessing. The macros are not known yet, so
// every branch counts.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace baker::config {

/// For each macro, the values that its tests tell apart: none when only its presence is tested.
using TestedMacros = std::map<std::string, std::set<uint32_t>>;

struct Directives {
  std::vector<std::string> includes;
  std::set<std::string> defined;
  TestedMacros tested;
  std::string stage_name;  ///< From a `#pragma shader_stage` that no `#if` encloses.
  bool has_version = false;
  bool names_main = false;  ///< Whether the word `main` is anywhere outside the comments.
};

Directives read_directives(std::string_view text);

}  // namespace baker::config
