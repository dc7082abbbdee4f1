// Each folder beside this file holds a shader, case.STAGE, that compilers have got wrong. Its comment lines
// say how to check it; docs/testing.md describes them.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define CATCH_CONFIG_ENABLE_PAIR_STRINGMAKER
#include <catch2/catch.hpp>
#include <cstring>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>

#include "support/files.hpp"
#include "tests/harness/compute.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker;
using namespace baker::test;
namespace fs = std::filesystem;

namespace {

using Pairs = std::map<uint32_t, uint32_t>;

struct Case {
  std::vector<std::string> flags;
  Pairs expected;
  Pairs constants;
  std::vector<std::string> counts;
};

void read_pairs(std::istream& words, Pairs& pairs) {
  const auto number = [](const std::string& text) {
    return static_cast<uint32_t>(std::stoul(text, nullptr, 0));
  };
  for (std::string pair; words >> pair;) pairs[number(pair)] = number(pair.substr(pair.find('=') + 1));
}

Case read_case(const fs::path& source) {
  Case result;
  std::istringstream lines(read_file(source).value());
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(0, line.find('\r')));
    std::string comment, directive, text;
    if (!(words >> comment >> directive) || !comment.ends_with("//")) continue;
    if (directive == "expect:") read_pairs(words, result.expected);
    if (directive == "specialize:") read_pairs(words, result.constants);
    if (directive == "count:" && std::getline(words >> std::ws, text)) result.counts.push_back(text);
    while (directive == "flags:" && words >> std::quoted(text)) result.flags.push_back(text);
  }
  return result;
}

// std::regex recurses once a character, and so overflows its stack on a disassembly.
size_t count_matches(std::string_view pattern, std::string_view text) {
  const auto bytes = [](std::string_view view) { return reinterpret_cast<PCRE2_SPTR>(view.data()); };
  int error = 0;
  size_t error_offset = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> regex(
      pcre2_compile(bytes(pattern), pattern.size(), PCRE2_MULTILINE, &error, &error_offset, nullptr),
      pcre2_code_free);
  REQUIRE(regex);
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(regex.get(), nullptr), pcre2_match_data_free);
  for (size_t count = 0, start = 0;; ++count) {
    const int status =
        pcre2_match(regex.get(), bytes(text), text.size(), start, PCRE2_NOTEMPTY, match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) return count;
    REQUIRE(status > 0);
    start = pcre2_get_ovector_pointer(match.get())[1];
  }
}

/// `rule` is "REGEX == N" or "REGEX >= N".
void check_count(const std::string& rule, const std::string& disassembly) {
  INFO(rule);
  const size_t number_at = rule.rfind(' ') + 1;
  const size_t relation_at = number_at - std::strlen(" == ");
  const size_t found = count_matches(rule.substr(0, relation_at), disassembly);
  const size_t wanted = std::stoul(rule.substr(number_at));
  if (rule.substr(relation_at).starts_with(" >= ")) {
    CHECK(found >= wanted);
  } else {
    CHECK(found == wanted);
  }
}

void check_run(const Case& shader, std::span<const uint32_t> module) {
  std::vector<uint32_t> data(256);
  std::iota(data.begin(), data.end(), 0);
  const std::vector<uint32_t> result = run_compute(module, data, shader.constants);
  Pairs changed;
  for (uint32_t index : data) {
    if (result[index] != index || shader.expected.contains(index)) changed[index] = result[index];
  }
  CHECK(changed == shader.expected);
}

void check_case(const fs::path& source) {
  const Case shader = read_case(source);
  REQUIRE(shader.expected.size() + shader.counts.size() > 0);

  const Scratch scratch;
  fs::copy(source.parent_path(), scratch.path(), fs::copy_options::recursive);
  std::vector<std::string> command = {"glslc", "-O", "--strict", "--target-env=vulkan1.2"};
  command.insert(command.end(), shader.flags.begin(), shader.flags.end());
  command.insert(command.end(), {source.filename(), "-o", "case.spv"});
  const Outcome compiled = scratch.baker(command);
  INFO(compiled.err);
  REQUIRE(compiled.status == 0);

  const std::vector<uint32_t> module = words_of(scratch.read("case.spv"));
  REQUIRE(validation_errors(module) == "");
  for (const std::string& rule : shader.counts) check_count(rule, disassemble(module, Ids::numbered));
  if (!shader.expected.empty()) check_run(shader, module);
}

}  // namespace

TEST_CASE("cases: each compiles to what its comments ask for") {
  std::set<fs::path> sources;
  for (const fs::path& path : fs::recursive_directory_iterator(source_path("tests/cases"))) {
    if (path.stem() == "case") sources.insert(path);
  }
  REQUIRE_FALSE(sources.empty());
  for (const fs::path& source : sources) {
    DYNAMIC_SECTION(source.parent_path().filename().string()) { check_case(source); }
  }
}
