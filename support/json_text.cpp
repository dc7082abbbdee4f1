#include "support/json_text.hpp"

#include <nlohmann/json.hpp>

namespace baker {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_list(std::span<const std::string> items) {
  std::string list = "[";
  for (const std::string& item : items) list += (&item == items.data() ? "" : ", ") + item;
  return list + ']';
}

std::string json_strings(std::span<const std::string> texts) {
  std::vector<std::string> items;
  for (const std::string& text : texts) items.push_back(json_string(text));
  return json_list(items);
}

}  // namespace baker
