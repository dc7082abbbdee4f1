#include "baker/daemon/seen_files.hpp"

#include <filesystem>

#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::daemon {

SeenFiles::News SeenFiles::add(std::span<const engine::KnownFile> files) {
  News news = News::none;
  for (const engine::KnownFile& file : files) {
    const auto [seen, is_new] = files_.try_emplace(file.path, file);
    if (seen->second.fingerprint != file.fingerprint) return News::other_content;
    if (file.stamp) seen->second.stamp = file.stamp;
    if (is_new) news = News::more_files;
  }
  return news;
}

std::vector<engine::KnownFile> SeenFiles::list() const {
  std::vector<engine::KnownFile> all;
  for (const auto& [path, file] : files_) all.push_back(file);
  return all;
}

std::optional<std::string> SeenFiles::source_line(const config::Project& project,
                                                  const Diagnostic& message) const {
  constexpr size_t longest = 500;
  const auto normal = [](const std::string& path) { return std::filesystem::path(path).lexically_normal(); };
  for (const auto& [path, file] : files_) {
    if (message.line == 0 || !file.fingerprint || normal(project.resolve(path)) != normal(message.file))
      continue;
    const std::string text = read_file(project.resolve(path)).value_or("");
    const std::vector<std::string_view> lines = config::split(text, '\n');
    if (message.line > lines.size()) break;
    const std::string_view line = lines[message.line - 1];
    return std::string(line.substr(0, std::min(line.find('\r'), longest)));
  }
  return std::nullopt;
}

}  // namespace baker::daemon
