#include "config/settings.hpp"

#include "config/reader.hpp"
#include "config/settings_path.hpp"
#include "support/file_stamp.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

constexpr std::string_view settings_keys[] = {"signing_key", "trusted_keys", "remotes"};
constexpr std::string_view remote_keys[] = {
    "url",      "read_only", "user",    "secret_file", "secret_variable",
    "endpoint", "region",    "profile", "ca_file",     "timeout"};

class SettingsReader : public Reader {
 public:
  /// The settings file stands in the place of the project's manifest, so that messages name it.
  SettingsReader(const Project& file, const LoadSettings& none) : Reader(file, none), file_(file.manifest) {}

  Settings read(const Node& root) {
    check_keys(root, settings_keys);
    Settings settings{.signing_key = path_at(root, "signing_key")};
    if (const Node* keys = root.find("trusted_keys")) {
      for (const Node* item : items(*keys)) settings.trusted_keys.push_back(text(*item).value_or(""));
    }
    if (const Node* remotes = root.find("remotes")) {
      for (const Node* item : items(*remotes)) settings.remotes.push_back(read_remote(*item));
    }
    settings.errors = take_diagnostics();
    return settings;
  }

 private:
  std::string text_at(const Node& map, std::string_view key) {
    const Node* node = map.find(key);
    return node ? text(*node).value_or("") : "";
  }

  Path path_at(const Node& map, std::string_view key) {
    const Node* node = map.find(key);
    const std::optional<std::string> typed = node ? path(*node) : std::nullopt;
    return typed ? file_.parent() / *typed : Path();
  }

  RemoteSettings read_remote(const Node& map) {
    if (map.kind == Node::Kind::text) return {map.text};
    check_keys(map, remote_keys);
    if (!map.find("url")) error(map.place, "a remote needs a 'url'");
    if (map.find("user") && map.find("profile"))
      error(map.place, "a remote has a 'user' or a 'profile', not both");
    const Node* read_only = map.find("read_only");
    const Node* timeout = map.find("timeout");
    return {text_at(map, "url"),
            read_only && truth(*read_only).value_or(true),
            text_at(map, "user"),
            path_at(map, "secret_file"),
            text_at(map, "secret_variable"),
            text_at(map, "endpoint"),
            text_at(map, "region"),
            text_at(map, "profile"),
            path_at(map, "ca_file"),
            timeout ? whole_number(*timeout) : std::nullopt};
  }

  Path file_;
};

}  // namespace

Settings read_settings() {
  const std::string path = settings_path();
  if (!stamp_of(path) && environment("BAKER_SETTINGS").empty()) return {};
  const Result<std::string> text = read_file(path);
  if (!text) return {.errors = {{.message = text.error().message}}};
  const auto nodes = parse_yaml(*text);
  if (!nodes)
    return {.errors = {{Severity::error, path, nodes.error().place.line, nodes.error().place.column,
                        nodes.error().message}}};
  const LoadSettings none;
  const Project file{.manifest = path};
  return SettingsReader(file, none).read(nodes->front());
}

}  // namespace baker::config
