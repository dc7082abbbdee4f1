#include "cache/aws_profile.hpp"

#include <charconv>
#include <sstream>

#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace baker::cache {
namespace {

using Sections = std::map<std::string, AwsProfile::Section>;

constexpr size_t max_ini_bytes = 16 << 20;
constexpr std::string_view blanks = " \t\r";

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::string first_of(std::initializer_list<std::string> choices) {
  for (const std::string& choice : choices) {
    if (!choice.empty()) return choice;
  }
  return {};
}

std::string value_in(const AwsProfile::Section& section, const std::string& key) {
  const auto found = section.find(key);
  return found != section.end() ? found->second : "";
}

/// A comment after a value starts with a blank and then '#' or ';'.
std::string_view without_comment(std::string_view value) {
  for (size_t at = 1; at < value.size(); ++at) {
    if ((value[at] == '#' || value[at] == ';') && blanks.contains(value[at - 1])) return value.substr(0, at);
  }
  return value;
}

/// Both `[ profile  art ]` and `[profile "art"]` give "profile art".
std::string section_name(std::string_view line) {
  std::istringstream words{std::string(line.substr(1, line.find(']') - 1))};
  std::string name;
  for (std::string word; words >> word;) name += (name.empty() ? "" : " ") + word;
  std::erase_if(name, [](char letter) { return letter == '"' || letter == '\''; });
  return name;
}

Sections parse_ini(std::string_view text) {
  Sections sections;
  AwsProfile::Section* section = nullptr;
  std::string parent;  // A key without a value. The lines that are indented further belong to it.
  size_t parent_indent = 0;
  std::istringstream lines{std::string(text)};
  for (std::string raw; std::getline(lines, raw);) {
    const std::string line = trimmed(raw);
    if (line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with('[')) {
      section = &sections[section_name(line)];
      parent.clear();
      continue;
    }
    const size_t equals = line.find('=');
    if (section == nullptr || equals == line.npos) continue;
    std::string key = trimmed(line.substr(0, equals));
    for (char& letter : key) letter = to_lower(letter);
    const std::string rest = line.substr(equals + 1);
    const std::string value = trimmed(key == "credential_process" ? rest : without_comment(rest));
    const size_t indent = raw.find_first_not_of(blanks);
    if (!parent.empty() && indent > parent_indent) {
      (*section)[fmt::format("{}.{}", parent, key)] = value;
    } else {
      (*section)[key] = value;
      parent = value.empty() ? key : "";
      parent_indent = indent;
    }
  }
  return sections;
}

Sections read_ini(const char* variable, const char* default_path) {
  std::string path = first_of({environment(variable), default_path});
  if (path.starts_with("~/")) {
    const std::optional<Path> home = user_home_folder();
    if (!home) return {};
    path = *home / path.substr(2);
  }
  return parse_ini(without_bom(read_file(path, max_ini_bytes).value_or("")));
}

}  // namespace

AwsProfile AwsProfile::read(const std::string& name) {
  AwsProfile profile{
      .name = first_of({name, environment("AWS_PROFILE"), environment("AWS_DEFAULT_PROFILE"), "default"})};
  Sections credentials = read_ini("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials");
  Sections config = read_ini("AWS_CONFIG_FILE", "~/.aws/config");
  std::string heading = "profile " + profile.name;
  if (profile.name == "default" && !config.contains(heading)) heading = "default";
  profile.exists = credentials.contains(profile.name) || config.contains(heading);
  profile.in_credentials_file = credentials[profile.name];
  profile.in_config_file = config[heading];
  profile.services = config["services " + profile.setting("services")];
  return profile;
}

std::string AwsProfile::setting(const std::string& key) const {
  return first_of({value_in(in_credentials_file, key), value_in(in_config_file, key)});
}

std::string AwsProfile::region() const {
  return first_of({environment("AWS_REGION"), environment("AWS_DEFAULT_REGION"), setting("region")});
}

std::string AwsProfile::s3_endpoint() const {
  return first_of({environment("AWS_ENDPOINT_URL_S3"), environment("AWS_ENDPOINT_URL"),
                   value_in(services, "s3.endpoint_url"), setting("endpoint_url")});
}

std::optional<unsigned> AwsProfile::max_attempts() const {
  const std::string text = first_of({environment("AWS_MAX_ATTEMPTS"), setting("max_attempts")});
  unsigned count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count != 0 ? std::optional(count) : std::nullopt;
}

}  // namespace baker::cache
