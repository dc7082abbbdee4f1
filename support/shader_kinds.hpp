// The words that a manifest and the compiler have in common. They live here because neither may
// include the other.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace baker {

enum class Stage : uint8_t {
  vert,
  tesc,
  tese,
  geom,
  frag,
  comp,
  task,
  mesh,
  rgen,
  rint,
  rahit,
  rchit,
  rmiss,
  rcall
};
enum class Target : uint8_t { vulkan1_0, vulkan1_1, vulkan1_2, vulkan1_3, vulkan1_4, opengl4_5 };
enum class Optimize : uint8_t { none, size, performance };

// Each list is in the order of its enumeration. A stage's name is also its file extension.
inline constexpr std::string_view stage_names[] = {"vert",  "tesc",  "tese",  "geom", "frag",
                                                   "comp",  "task",  "mesh",  "rgen", "rint",
                                                   "rahit", "rchit", "rmiss", "rcall"};
inline constexpr std::string_view target_names[] = {"vulkan1.0", "vulkan1.1", "vulkan1.2",
                                                    "vulkan1.3", "vulkan1.4", "opengl4.5"};
inline constexpr std::string_view optimize_names[] = {"none", "size", "performance"};

constexpr std::string_view name_of(Stage stage) { return stage_names[static_cast<size_t>(stage)]; }
constexpr std::string_view name_of(Target target) { return target_names[static_cast<size_t>(target)]; }
constexpr std::string_view name_of(Optimize goal) { return optimize_names[static_cast<size_t>(goal)]; }

/// For example `parse_name<Stage>(stage_names, "frag")`.
template <class Enum, size_t count>
constexpr std::optional<Enum> parse_name(const std::string_view (&names)[count], std::string_view name) {
  for (size_t index = 0; index < count; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace baker
