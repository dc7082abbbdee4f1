#include "baker/cli/storage.hpp"

#include "cache/aws_profile.hpp"
#include "cache/location.hpp"
#include "config/settings.hpp"
#include "support/file_stamp.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

constexpr std::string_view read_only_prefix = "read-only=";

config::RemoteSettings settings_of_flag(std::string url) {
  const bool read_only = url.starts_with(read_only_prefix);
  config::RemoteSettings settings{read_only ? url.substr(read_only_prefix.size()) : url, read_only};
  if (!settings.url.starts_with("s3://") && !environment("BAKER_REMOTE_SECRET").empty()) {
    settings.user = environment("BAKER_REMOTE_USER");
    settings.secret_variable = "BAKER_REMOTE_SECRET";
  }
  return settings;
}

/// Takes what the settings leave open from AWS's variables and files.
void apply_aws_settings(const config::RemoteSettings& settings, cache::Remote& remote) {
  // A remote with its own access key belongs to another account than the user's profile describes.
  const bool has_own_key = !settings.user.empty();
  const cache::AwsProfile profile =
      has_own_key ? cache::AwsProfile() : cache::AwsProfile::read(settings.profile);
  if (!has_own_key) remote.aws_profile = settings.profile;
  if (settings.endpoint.empty()) remote.s3_endpoint = profile.s3_endpoint();
  if (const std::string region = settings.region.empty() ? profile.region() : settings.region;
      !region.empty())
    remote.s3_region = region;
  remote.max_attempts = profile.max_attempts().value_or(remote.max_attempts);
}

Result<cache::Remote> remote_of(const config::RemoteSettings& settings, const SharingFlags& flags) {
  cache::Remote remote{.url = settings.url,
                       .is_read_only = settings.read_only,
                       .credentials = {settings.user, environment(settings.secret_variable.c_str())},
                       .s3_endpoint = settings.endpoint,
                       .ca_file = flags.ca_file.empty() ? settings.ca_file : Path(flags.ca_file)};
  if (!settings.secret_file.empty()) {
    const Result<std::string> text = read_file(settings.secret_file);
    if (!text) return failure_of(text);
    const std::string_view secret = without_bom(*text);
    remote.credentials.secret = secret.substr(0, secret.find_last_not_of(" \r\n") + 1);
  }
  if (remote.is_s3()) apply_aws_settings(settings, remote);
  if (const std::optional<uint32_t> seconds = flags.timeout ? flags.timeout : settings.timeout)
    remote.timeout = std::chrono::seconds(std::max(*seconds, 1U));
  if (const Result<void> checked = remote.check(); !checked) return failure_of(checked);
  return remote;
}

Result<cache::Trust> trust_of(const config::Settings& settings, const SharingFlags& flags) {
  cache::Trust trust{.allows_unsigned = flags.allows_unsigned, .shares_debug = flags.shares_debug};
  if (const std::string& path = flags.signing_key.empty() ? settings.signing_key.string() : flags.signing_key;
      !path.empty()) {
    if (path.starts_with("secret:")) return fail("--signing-key takes the key's file, never the key");
    const Result<std::string> text = read_file(path);
    if (!text) return failure_of(text);
    Result<cache::SigningKey> key = cache::SigningKey::parse(*text);
    if (!key) return fail("cannot sign with {}: {}", path, key.error().message);
    trust.own_key = std::move(*key);
  }
  std::vector<std::string> texts = settings.trusted_keys;
  for (const std::string& each : flags.trusted) {
    // A key has a colon. Without one it is a path, also when it is mistyped.
    const Result<std::string> text = stamp_of(each) || !each.contains(':') ? read_file(each) : each;
    if (!text) return fail("--trust takes a public key or its file: {}", text.error().message);
    texts.push_back(*text);
  }
  for (const std::string& text : texts) {
    Result<cache::PublicKey> key = cache::PublicKey::parse(text);
    if (!key) return fail("cannot read trusted key {}: {}", trust.keys.size() + 1, key.error().message);
    trust.keys.push_back(std::move(*key));
  }
  return trust;
}

Result<cache::SharingOptions> options_of(config::Settings settings, const SharingFlags& flags) {
  if (!settings.errors.empty()) return fail("in your settings: {}", to_string(settings.errors.front()));
  Result<cache::Trust> trust = trust_of(settings, flags);
  if (!trust) return failure_of(trust);
  cache::SharingOptions options{.trust = std::move(*trust)};
  if (!flags.remotes.empty()) settings.remotes.clear();
  for (const std::string& url : flags.remotes) settings.remotes.push_back(settings_of_flag(url));
  for (const config::RemoteSettings& each : settings.remotes) {
    Result<cache::Remote> remote = remote_of(each, flags);
    if (!remote) return failure_of(remote);
    options.remotes.push_back(std::move(*remote));
  }
  return options;
}

}  // namespace

SharingFlags::SharingFlags(Arguments& arguments) {
  arguments.repeated("--remote", "[read-only=]URL", remotes,
                     "Use this remote cache. Repeat the flag to ask several in order.");
  arguments.option("--remote-ca", "FILE", ca_file,
                   "Verify a remote's TLS certificate against this CA bundle. The default is the system's.");
  arguments.option("--remote-timeout", "SECONDS", timeout,
                   "Give up on a remote that has not answered for this long. The default is 3 seconds.", 1);
  arguments.repeated("--trust", "KEY", trusted,
                     "Accept entries that this public key has signed. KEY is the key itself, or its file.");
  arguments.option("--signing-key", "FILE", signing_key,
                   "Sign uploads and exports with the secret key in this file.");
  arguments.flag("--allow-unsigned", allows_unsigned,
                 "Accept and share entries that have no signature. By default they are refused.");
  arguments.flag(
      "--share-debug", shares_debug,
      "Also share binaries that hold names, lines or source text. By default they stay on this machine.");
}

Result<cache::SharingOptions> sharing_options(const SharingFlags& flags) {
  return options_of(config::read_settings(), flags);
}

Result<Storage> Storage::open(bool no_cache, const std::string& cache_flag, const SharingFlags& flags,
                              const cache::Cache::Warn& warn) {
  if (no_cache && flags.remotes.empty()) return Storage();
  if (const Result<uint64_t> limit = cache::chosen_limit(); !limit)
    return fail("BAKER_CACHE_LIMIT: {}", limit.error().message);
  Result<cache::SharingOptions> options = sharing_options(flags);
  if (!options) return failure_of(options);
  Storage storage{std::make_unique<cache::Cache>(no_cache ? "" : cache::chosen_path(cache_flag), warn)};
  storage.sharing = std::make_unique<cache::Sharing>(std::move(*options), *storage.cache, warn);
  return storage;
}

void Storage::need_cache() {
  if (cache) return;
  cache = std::make_unique<cache::Cache>("", print_warning);
  sharing = std::make_unique<cache::Sharing>(cache::SharingOptions(), *cache, print_warning);
}

}  // namespace baker::cli
