// YAML as a tree of untyped text with places. Aliases and merge keys are resolved, within limits.
#pragma once

#include <deque>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "config/project.hpp"

namespace baker::config {

struct Node;

struct Field {
  const Node* key = nullptr;  ///< Always text, and unique in its map.
  const Node* value = nullptr;
};

struct Node {
  enum class Kind : uint8_t { empty, text, list, map };

  Kind kind = Kind::empty;
  bool quoted = false;
  Place place;
  std::string text;  ///< As typed: `null`, `010` and `off` are only text.
  std::vector<const Node*> items;
  std::vector<Field> fields;

  /// The value under `key`, or null.
  const Node* find(std::string_view key) const;
};

struct YamlError {
  Place place;
  std::string message;
};

/// The nodes of the only document, the root first. They point at each other, so never copy the result.
/// `file` goes into each place.
std::expected<std::deque<Node>, YamlError> parse_yaml(std::string_view text, uint32_t file = 0);

/// `text` as a YAML scalar, in quotes if it needs them.
std::string yaml_scalar(const std::string& text);

}  // namespace baker::config
