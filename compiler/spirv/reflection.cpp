#include "compiler/spirv/reflection.hpp"

#include <fmt/core.h>

#include "support/hash.hpp"

namespace baker {
namespace {

constexpr std::string_view before_layout = R"({"layout":")";
constexpr size_t layout_digits = 32;

}  // namespace

std::string unknown_reflection(std::span<const uint32_t> binary) {
  const Hash layout = hash_bytes({reinterpret_cast<const char*>(binary.data()), binary.size_bytes()});
  return fmt::format(R"({}{}"}})", before_layout, layout.hex());
}

std::string_view layout_hash_of(std::string_view reflection) {
  if (!reflection.starts_with(before_layout) || reflection.size() < before_layout.size() + layout_digits)
    return {};
  return reflection.substr(before_layout.size(), layout_digits);
}

}  // namespace baker
