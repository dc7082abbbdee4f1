// The user's own settings, which name what a manifest may not: servers, keys and where secrets are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace baker::config {

/// Empty text and numbers were not given. Paths are ready to open.
struct RemoteSettings {
  std::string url;
  bool read_only = false;
  std::string user;
  std::string secret_file;
  std::string secret_variable;
  std::string endpoint;
  std::string region;
  std::string ca_file;
  std::optional<uint32_t> timeout;
};

struct Settings {
  std::string signing_key;
  std::vector<std::string> trusted_keys;
  std::vector<RemoteSettings> remotes;
  std::vector<Diagnostic> errors;
};

/// From the file that `settings_path` names. Only a file that the user has named must exist.
Settings read_settings();

}  // namespace baker::config
