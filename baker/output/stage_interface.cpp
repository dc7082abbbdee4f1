#include "baker/output/stage_interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace baker::output {
namespace {

using nlohmann::json;
using Varying = StageInterface::Varying;

/// Far more than any device has, so that a huge array costs no time.
constexpr uint32_t most_locations = 4096;

/// "dmat3x2" is three columns of two doubles.
struct Shape {
  explicit Shape(const std::string& type) : scalar(type) {
    const size_t word = std::min(type.find("vec"), type.find("mat"));
    if (word == type.npos) return;
    const std::map<std::string, std::string> scalars{
        {"", "float"}, {"d", "double"}, {"i", "int"}, {"u", "uint"}, {"b", "bool"}};
    const std::string prefix = type.substr(0, word);
    const auto known = scalars.find(prefix);
    scalar = known != scalars.end()
                 ? known->second
                 : scalars.at(prefix[0] == 'f' ? "" : prefix.substr(0, 1)) + prefix.substr(1) + "_t";
    rows = type.back() - '0';
    if (type[word] == 'm') columns = type[word + 3] - '0';
  }

  uint32_t locations_of_a_column() const {
    return rows > 2 && (scalar == "double" || scalar.contains("64")) ? 2 : 1;
  }

  std::string scalar;
  uint32_t rows = 1;
  uint32_t columns = 1;
};

class VaryingReader {
 public:
  VaryingReader(const json& reflection, StageInterface::Varyings& found)
      : structs_(reflection.at("structs")), found_(found) {}

  /// Some stages see each variable as an array, with an element for each vertex.
  void read(const json& variables, bool per_vertex) {
    for (const json& variable : variables) {
      is_patch_ = variable.value("patch", false);
      is_unused_ = variable.value("unused", false);
      add(variable, variable.at("name"),
          (per_vertex && !is_patch_) || variable.value("per_vertex", false) ? 1 : 0);
    }
  }

 private:
  void add(const json& field, const std::string& name, size_t skipped_dimensions) {
    location_ = field.value("location", location_);
    uint64_t count = 1;
    const json array = field.value("array", json::array());
    for (size_t at = skipped_dimensions; at < array.size(); ++at)
      count = std::min<uint64_t>(count * array[at].at("length").get<uint64_t>(), most_locations);
    for (uint64_t element = 0; element < count && location_ < most_locations; ++element) {
      if (field.at("type") == "struct") {
        for (const json& member : structs_.at(field.at("struct").get<size_t>()).at("members"))
          add(member, name + '.' + member.at("name").get<std::string>(), 0);
        continue;
      }
      const Shape shape(field.at("type"));
      for (uint32_t column = 0; column < shape.columns; ++column, location_ += shape.locations_of_a_column())
        found_[{location_, field.value("component", 0U), is_patch_ || field.value("patch", false)}] = {
            name, shape.scalar, field.at("type"), shape.rows, is_unused_};
    }
  }

  const json& structs_;
  StageInterface::Varyings& found_;
  uint32_t location_ = 0;
  bool is_patch_ = false;
  bool is_unused_ = false;
};

void add_members(const json& reflection, const json& owner, const std::string& prefix,
                 StageInterface::Block& block) {
  if (!owner.contains("struct") || owner.at("type") == "pointer") return;
  for (const json& member : reflection.at("structs").at(owner.at("struct").get<size_t>()).at("members")) {
    if (member.at("name") == "") continue;
    const std::string name = prefix + member.at("name").get<std::string>();
    std::string& text = block[name] =
        (member.value("row_major", false) ? "row-major " : "") + member.at("type").get<std::string>();
    for (const json& dimension : member.value("array", json::array()))
      text += fmt::format("[stride {}]", dimension.value("stride", 0U));
    text += fmt::format(" at offset {}", member.value("offset", 0U));
    add_members(reflection, member, name + '.', block);
  }
}

/// One descriptor may be seen as both an image and a sampler.
bool can_share_a_binding(const std::string& one, const std::string& other) {
  const auto is_sampling = [](const std::string& type) {
    return type == "sampler" || type == "sampled_image" || type == "combined_image_sampler";
  };
  return one == other || (is_sampling(one) && is_sampling(other));
}

class Comparison {
 public:
  Comparison(const StageInterface& first, const StageInterface& second) : first_(first), second_(second) {}

  void compare_varyings() {
    for (const auto& [place, input] : second_.inputs) {
      const std::string reads =
          fmt::format("the {} stage {} {} {} at location {}", second_.stage,
                      input.unused ? "declares" : "reads", input.type, input.name, std::get<0>(place));
      const Severity severity = input.unused ? Severity::warning : Severity::error;
      const auto match = first_.outputs.find(place);
      if (match == first_.outputs.end()) {
        say(severity, "{}, where the {} stage has no output", reads, first_.stage);
        continue;
      }
      const Varying& output = match->second;
      if (output.scalar != input.scalar || output.size != input.size) {
        // A wider output is allowed by VK_KHR_maintenance4.
        say(output.scalar == input.scalar && output.size > input.size ? Severity::warning : severity,
            "{}, where the {} stage has {} {}", reads, first_.stage, output.type, output.name);
      } else if (output.unused && !input.unused) {
        say(Severity::warning, "{}, which the {} stage never writes", reads, first_.stage);
      }
    }
  }

  void compare_resources() {
    for (const auto& [place, one] : first_.resources) {
      for (auto [other, end] = second_.resources.equal_range(place); other != end; ++other) {
        const std::string where = fmt::format("set {} binding {}", place.first, place.second);
        if (can_share_a_binding(one.type, other->second.type)) {
          compare_blocks(one.members, other->second.members, where);
        } else {
          differ(where, "the " + one.type + ' ' + one.name,
                 "the " + other->second.type + ' ' + other->second.name);
        }
      }
    }
    // Stages with ranges of their own may use one name for two things.
    if (first_.push_start < second_.push_end && second_.push_start < first_.push_end)
      compare_blocks(first_.push_constants, second_.push_constants, "the push constants");
  }

  std::vector<Diagnostic> found;

 private:
  template <class... Args>
  void say(Severity severity, fmt::format_string<Args...> format, Args&&... args) {
    found.push_back({.severity = severity, .message = fmt::format(format, std::forward<Args>(args)...)});
  }

  void differ(const std::string& what, const std::string& one, const std::string& other) {
    say(Severity::error, "{} is {} in the {} stage, and {} in the {} stage", what, one, first_.stage, other,
        second_.stage);
  }

  /// A stage may declare only the members that it needs.
  void compare_blocks(const StageInterface::Block& one, const StageInterface::Block& other,
                      const std::string& where) {
    for (const auto& [name, text] : one) {
      if (const auto twin = other.find(name); twin != other.end() && twin->second != text)
        differ(fmt::format("{} of {}", name, where), text, twin->second);
    }
  }

  const StageInterface& first_;
  const StageInterface& second_;
};

}  // namespace

StageInterface read_interface(const std::string& text) {
  const json reflection = json::parse(text, nullptr, false);
  if (!reflection.is_object()) return {};
  StageInterface interface{.stage = reflection.at("stage"), .is_known = !reflection.contains("incomplete")};
  if (!interface.is_known) return interface;
  const std::string& stage = interface.stage;
  VaryingReader(reflection, interface.inputs)
      .read(reflection.at("inputs"), stage == "tesc" || stage == "tese" || stage == "geom");
  VaryingReader(reflection, interface.outputs)
      .read(reflection.at("outputs"), stage == "tesc" || stage == "mesh");
  for (const json& each : reflection.at("descriptors")) {
    StageInterface::Resource resource{each.at("name"), each.at("type")};
    add_members(reflection, each, "", resource.members);
    interface.resources.emplace(std::pair<uint32_t, uint32_t>(each.at("set"), each.at("binding")),
                                std::move(resource));
  }
  for (const json& each : reflection.at("push_constants")) {
    add_members(reflection, each, "", interface.push_constants);
    interface.push_start = each.value("offset", 0U);
    interface.push_end = interface.push_start + each.value("size", 0U);
  }
  return interface;
}

std::vector<Diagnostic> mismatches(const StageInterface& first, const StageInterface& second, bool feeds) {
  if (!first.is_known || !second.is_known)
    return {{.severity = Severity::warning, .message = "a stage has no reflection, and is not checked"}};
  Comparison comparison(first, second);
  if (feeds) comparison.compare_varyings();
  comparison.compare_resources();
  return std::move(comparison.found);
}

}  // namespace baker::output
