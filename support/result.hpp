#pragma once

#include <fmt/core.h>

#include <expected>
#include <string>
#include <utility>

namespace baker {

/// What went wrong, as a sentence for the user.
struct Error {
  std::string message;
};

template <class T>
using Result = std::expected<T, Error>;

template <class... Args>
std::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

/// Hands on the error of a failed result to a caller of another result type.
template <class T>
std::unexpected<Error> failure_of(const Result<T>& result) {
  return std::unexpected(result.error());
}

}  // namespace baker
