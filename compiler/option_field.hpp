// Derives an option's kind and accessors from the type of its field.
#pragma once

#include "compiler/option_table.hpp"

namespace baker {
namespace option_fields {

// One overload for each struct within `CompileOptions` that holds options.
template <class T>
auto& member_of(auto& options, T CompileOptions::* member) {
  return options.*member;
}
template <class T>
auto& member_of(auto& options, T FrontEndOptions::* member) {
  return options.front.*member;
}
template <class T>
auto& member_of(auto& options, T BackendOptions::* member) {
  return options.backend.*member;
}

template <class T>
auto& member_of(auto& options, T TranslateOptions::* member) {
  return options.translate.*member;
}

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
consteval OptionKind kind_of() {
  if constexpr (Optional<T>) {
    return kind_of<typename T::value_type>();
  } else if constexpr (std::is_enum_v<T>) {
    return OptionKind::choice;
  } else if constexpr (std::same_as<T, bool>) {
    return OptionKind::boolean;
  } else if constexpr (std::same_as<T, uint32_t>) {
    return OptionKind::number;
  } else {
    return std::same_as<T, std::string> ? OptionKind::text : OptionKind::list;
  }
}

template <class T>
OptionValue to_value(const T& member) {
  if constexpr (Optional<T>) {
    return member ? to_value(*member) : OptionValue();
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<uint32_t>(member);
  } else {
    return member;
  }
}

template <class T>
void assign(T& member, const OptionValue& value) {
  if constexpr (Optional<T>) {
    assign(member.emplace(), value);
  } else if constexpr (std::is_enum_v<T>) {
    member = static_cast<T>(std::get<uint32_t>(value));
  } else {
    member = std::get<T>(value);
  }
}

}  // namespace option_fields

/// For example `field<&BackendOptions::debug>`. The member is a bool, an enumeration, a uint32_t, a string, a
/// vector of strings, or an optional of one of those.
template <auto member>
inline constexpr OptionField field = {
    option_fields::kind_of<
        std::remove_cvref_t<decltype(option_fields::member_of(std::declval<CompileOptions&>(), member))>>(),
    [](const CompileOptions& options) {
      return option_fields::to_value(option_fields::member_of(options, member));
    },
    [](CompileOptions& options, const OptionValue& value) {
      option_fields::assign(option_fields::member_of(options, member), value);
    }};

}  // namespace baker
