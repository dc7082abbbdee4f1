// Varyings are matched by location and resources by set and binding, as Vulkan does. Names only serve to
// find the mistakes that Vulkan accepts, such as two varyings that have each other's location.
#include "compiler/reflect/compare_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace baker {
namespace {

using Descriptor = Reflection::Descriptor;
using Field = Reflection::Field;

/// Far more than any device has. It bounds the time that a huge array takes.
constexpr uint32_t max_locations = 4096;

/// The parts of a GLSL type's name: "dmat3x2" is three columns of two "d".
struct TypeShape {
  explicit TypeShape(std::string_view type) {
    const size_t word = std::min(type.find("vec"), type.find("mat"));
    if (word == type.npos) {
      // "float" is "", "double" is "d", "uint" is "u" and "float16_t" is "f16".
      if (type != "float") scalar = type.substr(0, 1);
      std::ranges::copy_if(type, std::back_inserter(scalar), [](char c) { return c >= '0' && c <= '9'; });
      return;
    }
    scalar = type.substr(0, word);
    rows = type.back() - '0';
    if (type[word] == 'm') columns = type[word + 3] - '0';
  }

  uint32_t locations_per_column() const {
    return rows > 2 && (scalar == "d" || scalar.contains("64")) ? 2 : 1;
  }

  std::string scalar;  ///< As the prefix of its vectors.
  uint32_t rows = 1;
  uint32_t columns = 1;
};

struct VaryingPlace {
  uint32_t location = 0;
  uint32_t component = 0;
  bool patch = false;

  auto operator<=>(const VaryingPlace&) const = default;
};

/// A scalar or a vector: a variable, or a column, element or member of one.
struct Varying {
  std::string name;
  std::string_view type;
  bool unused = false;
};

using Varyings = std::map<VaryingPlace, Varying>;

/// Assigns locations to the parts of variables.
class VaryingLocator {
 public:
  /// With `arrayed`, each variable is an array with one element for each vertex.
  static Varyings locate(const Reflection& reflection, const std::vector<Field>& variables, bool arrayed) {
    VaryingLocator locator(reflection);
    for (const Field& each : variables)
      locator.add(each, each, each.name, (arrayed && !each.patch) || each.per_vertex ? 1 : 0);
    return std::move(locator.varyings_);
  }

 private:
  explicit VaryingLocator(const Reflection& reflection) : reflection_(reflection) {}

  void add(const Field& variable, const Field& part, const std::string& name, size_t skipped_dimensions) {
    location_ = part.location.value_or(location_);
    uint64_t count = 1;
    for (size_t at = skipped_dimensions; at < part.array.size(); ++at)
      count = std::min<uint64_t>(count * part.array[at].length, max_locations);
    for (uint64_t element = 0; element < count && location_ < max_locations; ++element) {
      if (part.type == "struct") {
        for (const Field& member : reflection_.structs.at(part.structure.value()).members)
          add(variable, member, name + '.' + member.name, 0);
        continue;
      }
      const TypeShape shape(part.type);
      for (uint32_t column = 0; column < shape.columns; ++column, location_ += shape.locations_per_column()) {
        varyings_[{location_, part.component.value_or(0), variable.patch || part.patch}] = {name, part.type,
                                                                                            variable.unused};
      }
    }
  }

  const Reflection& reflection_;
  Varyings varyings_;
  uint32_t location_ = 0;
};

/// What the two stages' names for one varying have in common: "outNormal", "in_normal", "vs_out.normal" and
/// dxc's "in.var.NORMAL" are all "normal".
std::string base_name(std::string_view name) {
  name.remove_prefix(name.rfind('.') + 1);
  for (const std::string_view prefix : {"in", "out"}) {
    if (!name.starts_with(prefix) || name.size() == prefix.size()) continue;
    const unsigned char next = name[prefix.size()];
    if (next == '_' || std::isupper(next)) name.remove_prefix(prefix.size() + (next == '_'));
  }
  std::string base(name);
  for (char& letter : base) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return base;
}

/// The type and offset of each member in words, by the member's path.
using MemberLayouts = std::map<std::string, std::string>;

void add_members(const Reflection& reflection, const Field& owner, const std::string& prefix,
                 MemberLayouts& layouts) {
  if (!owner.structure || owner.type == "pointer") return;
  for (const Field& member : reflection.structs.at(*owner.structure).members) {
    if (member.name.empty()) continue;
    const std::string name = prefix + member.name;
    std::string& text = layouts[name] = (member.row_major ? "row-major " : "") + member.type;
    for (const Reflection::Dimension& dimension : member.array)
      text += fmt::format("[stride {}]", dimension.stride.value_or(0));
    text += fmt::format(" at offset {}", member.offset.value_or(0));
    add_members(reflection, member, name + '.', layouts);
  }
}

bool share_binding(const Descriptor& one, const Descriptor& other) {
  return one.set == other.set && one.binding == other.binding;
}

/// Whether the stage itself declares several variables at the descriptor's binding.
bool is_aliased(const Reflection& reflection, const Descriptor& descriptor) {
  return std::ranges::count_if(reflection.descriptors,
                               [&](const Descriptor& each) { return share_binding(each, descriptor); }) > 1;
}

/// One combined image sampler may also be read as an image and as a sampler.
bool are_compatible(std::string_view one, std::string_view other) {
  const auto is_sampling = [](std::string_view type) {
    return type == "sampler" || type == "sampled_image" || type == "combined_image_sampler";
  };
  return one == other || (is_sampling(one) && is_sampling(other));
}

class StageComparison {
 public:
  StageComparison(const Reflection& first, const Reflection& second) : first_(first), second_(second) {}

  void compare_varyings() {
    const Stage writer = first_.stage;
    const Stage reader = second_.stage;
    const Varyings outputs =
        VaryingLocator::locate(first_, first_.outputs, writer == Stage::tesc || writer == Stage::mesh);
    const Varyings inputs = VaryingLocator::locate(
        second_, second_.inputs, reader == Stage::tesc || reader == Stage::tese || reader == Stage::geom);
    std::set<std::string_view> swapped;
    for (const auto& [place, input] : inputs) {
      const auto report = [&](Severity severity, const std::string& problem) {
        add(severity, fmt::format("the {} stage {} {} {} at location {}, {}", name_of(reader),
                                  input.unused ? "declares" : "reads", input.type, input.name, place.location,
                                  problem));
      };
      const Severity severity = input.unused ? Severity::warning : Severity::error;
      const auto match = outputs.find(place);
      if (match == outputs.end()) {
        report(severity, fmt::format("where the {} stage has no output", name_of(writer)));
        continue;
      }
      const Varying& output = match->second;
      const auto where = [&] {
        return fmt::format("where the {} stage has {} {}", name_of(writer), output.type, output.name);
      };
      const TypeShape written(output.type);
      const TypeShape read(input.type);
      if (written.scalar != read.scalar || written.rows < read.rows) {
        report(severity, where());
      } else if (const auto location = swapped_location(input, output, inputs, outputs)) {
        if (swapped.insert(input.name).second)
          report(Severity::warning,
                 fmt::format("{}; the output of that name is at location {}", where(), *location));
      } else if (written.rows > read.rows) {
        report(Severity::warning, where());  // VK_KHR_maintenance4 allows a wider output.
      } else if (output.unused && !input.unused) {
        report(Severity::warning, fmt::format("which the {} stage never writes", name_of(writer)));
      }
    }
  }

  void compare_descriptors() {
    for (const Descriptor& one : first_.descriptors) {
      for (const Descriptor& other : second_.descriptors) {
        if (!share_binding(one, other)) continue;
        const std::string where = fmt::format("set {} binding {}", one.set, one.binding);
        if (!are_compatible(one.field.type, other.field.type)) {
          // The elements of a bindless array may differ in type under VK_EXT_mutable_descriptor_type.
          add_difference(one.count == 0 && other.count == 0 ? Severity::warning : Severity::error, where,
                         fmt::format("the {} {}", one.field.type, one.field.name),
                         fmt::format("the {} {}", other.field.type, other.field.name));
        } else if (const std::optional<Severity> severity = severity_for_members(one, other)) {
          compare_members(*severity, one.field, other.field, where);
        }
      }
    }
  }

  /// Stages with separate ranges may use one name for two things.
  void compare_push_constants() {
    const auto starts_before_end = [](const Field& one, const Field& other) {
      return one.offset.value_or(0) < other.offset.value_or(0) + other.size.value_or(0);
    };
    for (const Field& one : first_.push_constants) {
      for (const Field& other : second_.push_constants) {
        if (starts_before_end(one, other) && starts_before_end(other, one))
          compare_members(Severity::error, one, other, "the push constants");
      }
    }
  }

  std::vector<Diagnostic> diagnostics() && { return std::move(diagnostics_); }

 private:
  /// If both stages know the names of both `input` and `output`, at other locations, this is the location of
  /// the output that is named like `input`.
  static std::optional<uint32_t> swapped_location(const Varying& input, const Varying& output,
                                                  const Varyings& inputs, const Varyings& outputs) {
    if (input.unused) return std::nullopt;
    const auto whole_name = [](std::string_view name) { return std::string(name); };
    for (const auto key : {+whole_name, base_name}) {
      const std::string read = key(input.name);
      const std::string written = key(output.name);
      if (read == written) return std::nullopt;
      const auto key_of = [&](const auto& each) { return key(each.second.name); };
      const auto meant = std::ranges::find(outputs, read, key_of);
      if (!read.empty() && !written.empty() && meant != outputs.end() &&
          std::ranges::find(inputs, written, key_of) != inputs.end())
        return meant->first.location;
    }
    return std::nullopt;
  }

  /// How bad it is if two blocks at one binding disagree on a member. Empty if they are different views of
  /// that binding, whose members have nothing to do with each other.
  std::optional<Severity> severity_for_members(const Descriptor& one, const Descriptor& other) const {
    if (!one.field.structure || !other.field.structure) return std::nullopt;
    const bool same_block =
        first_.structs.at(*one.field.structure).name == second_.structs.at(*other.field.structure).name;
    if (same_block && one.field.name == other.field.name) return Severity::error;
    // Each element of an array of descriptors can be another kind of buffer.
    if (!one.field.array.empty() || !other.field.array.empty()) return std::nullopt;
    if (is_aliased(first_, one) || is_aliased(second_, other)) return std::nullopt;
    // Reading one storage buffer through two block types is common, but so is reusing a binding by mistake.
    return same_block || one.field.type != "storage_buffer" ? Severity::error : Severity::warning;
  }

  /// A stage may declare only the members that it needs.
  void compare_members(Severity severity, const Field& one, const Field& other, const std::string& where) {
    MemberLayouts firsts;
    MemberLayouts seconds;
    add_members(first_, one, "", firsts);
    add_members(second_, other, "", seconds);
    for (const auto& [name, layout] : firsts) {
      if (const auto found = seconds.find(name); found != seconds.end() && found->second != layout)
        add_difference(severity, fmt::format("{} of {}", name, where), layout, found->second);
    }
  }

  void add_difference(Severity severity, std::string_view what, std::string_view one,
                      std::string_view other) {
    add(severity, fmt::format("{} is {} in the {} stage, and {} in the {} stage", what, one,
                              name_of(first_.stage), other, name_of(second_.stage)));
  }

  void add(Severity severity, std::string message) {
    diagnostics_.push_back({.severity = severity, .message = std::move(message)});
  }

  const Reflection& first_;
  const Reflection& second_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace

std::vector<Diagnostic> compare_stages(const Reflection& first, const Reflection& second,
                                       bool first_feeds_second) {
  if (first.incomplete || second.incomplete)
    return {{.severity = Severity::warning, .message = "a stage has no reflection, and is not checked"}};
  // Direct3D matches varyings by semantic, and gives each stage registers of its own.
  if (first.dxil || second.dxil)
    return {{.severity = Severity::warning, .message = "a stage is DXIL, and is not checked"}};
  StageComparison comparison(first, second);
  if (first_feeds_second) comparison.compare_varyings();
  comparison.compare_descriptors();
  comparison.compare_push_constants();
  return std::move(comparison).diagnostics();
}

}  // namespace baker
