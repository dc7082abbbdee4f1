// What the manifest reader needs to know about a compile option. The options are declared in
// compiler/option_table.cpp, which config/ may not include, so baker/ passes their descriptions across.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace baker {

enum class OptionKind : uint8_t {
  boolean,
  choice,  ///< One of `choices`.
  number,
  text,
  list,           ///< Of texts, which must be among `choices` if there are any.
  named_numbers,  ///< A map from some of `choices` to numbers.
  numbered_maps,  ///< A map from numbers to such maps.
};

using NamedNumbers = std::vector<std::pair<std::string_view, uint32_t>>;
using NumberedMaps = std::vector<std::pair<uint32_t, NamedNumbers>>;

/// A choice is held as its position in `choices`. An optional field that is not set is `monostate`.
using OptionValue = std::variant<std::monostate, bool, uint32_t, std::string, std::vector<std::string>,
                                 NamedNumbers, NumberedMaps>;

/// What a text, or each item of a list, must look like.
struct TextFormat {
  bool (*accepts)(std::string_view) = nullptr;  ///< Null accepts any text.
  std::string_view expected;                    ///< Follows the word "expected" in a message.
  /// For a list whose items depend on each other: why it is refused, or nothing. Null accepts any list.
  std::string (*objection_to)(std::span<const std::string>) = nullptr;

  bool allows(std::string_view text) const { return accepts == nullptr || accepts(text); }
};

struct OptionSpec {
  uint32_t id = 0;
  std::string_view key;
  OptionKind kind = OptionKind::boolean;
  std::span<const std::string_view> choices;
  std::string_view noun;  ///< What a message calls one of the choices.
  TextFormat format;
};

/// The value that a manifest gives an option.
struct OptionSetting {
  uint32_t id = 0;  ///< That of its `OptionSpec`.
  OptionValue value;

  bool operator==(const OptionSetting&) const = default;
};

}  // namespace baker
