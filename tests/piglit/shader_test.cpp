#include "tests/piglit/shader_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>
#include <utility>

namespace baker::test {
namespace {

constexpr size_t draw_limit = 12;
constexpr size_t first_color_word = 4;
constexpr float tolerance = 0.01f;  // piglit's default.

std::vector<std::string> split(std::string line) {
  std::ranges::replace_if(line, [](char letter) { return std::string_view("(),;").contains(letter); }, ' ');
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part) {
  for (size_t at = 0; (at = text.find(old_part, at)) != std::string::npos; at += new_part.size()) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

std::string_view literal_suffix(std::string_view type, std::string_view number) {
  if (type.contains("64")) return type.starts_with('u') ? "UL" : "L";
  if (type.starts_with('u')) return "u";
  return type.starts_with('d') && number.find_first_of(".e") != std::string_view::npos ? "LF" : "";
}

}  // namespace

ShaderTest::ShaderTest(std::string_view text) {
  std::istringstream lines{std::string(text)};
  for (std::string line, section; std::getline(lines, line);) {
    if (line.starts_with('[')) {
      section = line;
    } else if (section == "[fragment shader]") {
      read_shader_line(line);
    } else if (section == "[test]") {
      read_command(line.substr(0, line.find('#')));
    }
  }
  draws_.resize(std::min({draws_.size(), probes_.size(), draw_limit}));
}

void ShaderTest::read_shader_line(const std::string& line) {
  const std::vector<std::string> words = split(line);
  if (line.starts_with("#extension")) {
    extensions_ += replace_all(line, "require", "enable") + "\n";
  } else if (words.size() == 3 && line.starts_with("out vec4 ")) {
    output_ = words[2];
  } else if (!line.starts_with("#version")) {
    source_ += line + "\n";
  }
}

void ShaderTest::read_command(const std::string& line) {
  const std::vector<std::string> words = split(line);
  if (words.size() < 3) return;
  if (words[0] == "uniform") assignments_ += assignment(words);
  if (words[0] == "draw") draws_.push_back(std::exchange(assignments_, ""));
  if (line.contains("probe") && line.contains(" rgb")) {
    const ptrdiff_t channels = std::min<ptrdiff_t>(line.contains("rgba") ? 4 : 3, std::ssize(words));
    probes_.emplace_back();
    for (auto word = words.end() - channels; word != words.end(); ++word) {
      probes_.back().push_back(std::strtof(word->c_str(), nullptr));
    }
  }
}

/// For `uniform TYPE NAME VALUE...`.
std::string ShaderTest::assignment(const std::vector<std::string>& words) const {
  const std::string& name = words[2];
  std::string type = words[1];
  // A boolean is set as an integer.
  const std::string boolean = type == "int" ? "bool" : "b" + type.substr(1);
  if (source_.contains(fmt::format("uniform {} {}", boolean, name))) type = boolean;
  std::string values;
  for (size_t index = 3; index < words.size(); ++index) {
    values +=
        fmt::format("{}{}{} + zero", index > 3 ? ", " : "", words[index], literal_suffix(type, words[index]));
  }
  return fmt::format("{} = {}({});\n", name, type, values);
}

std::string ShaderTest::compute_shader(Uniforms uniforms) const {
  std::string calls;
  for (size_t draw = 0; draw < draws_.size(); ++draw) {
    calls += fmt::format("{}fragment_main();\ndrawn_colors[{}] = {};\n", draws_[draw], draw, output_);
  }
  return fmt::format(
      "#version 450\n{}"
      "layout(binding = 0) buffer Results {{ int zero_in_memory; vec4 drawn_colors[]; }};\n"
      "vec4 {} = vec4(0.0);\n"
      "#define main fragment_main\n{}#undef main\n"
      "void main() {{\nint zero = {};\n{}}}\n",
      extensions_, output_, replace_all(replace_all(source_, "gl_FragColor", output_), "uniform ", ""),
      uniforms == Uniforms::constant ? "0" : "zero_in_memory", calls);
}

std::vector<uint32_t> ShaderTest::buffer() const {
  return std::vector<uint32_t>(first_color_word + 4 * draws_.size());
}

std::string ShaderTest::verdict(const std::vector<uint32_t>& buffer) const {
  if (draws_.empty()) return "nothing is probed";
  for (size_t draw = 0; draw < draws_.size(); ++draw) {
    for (size_t channel = 0; channel < probes_[draw].size(); ++channel) {
      const float found =
          std::clamp(std::bit_cast<float>(buffer[first_color_word + 4 * draw + channel]), 0.f, 1.f);
      const float wanted = probes_[draw][channel];
      if (!(std::abs(found - wanted) <= tolerance)) {
        return fmt::format("draw {}: channel {} is {} and should be {}", draw, channel, found, wanted);
      }
    }
  }
  return "";
}

}  // namespace baker::test
