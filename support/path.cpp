// std::filesystem::path is of no use here: with MinGW it takes a network share for a folder of the current
// drive.
#include "support/path.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace baker {
namespace {

constexpr size_t npos = std::string_view::npos;

bool has_drive(std::string_view text) {
  return is_windows && text.size() >= 2 && text[1] == ':' && (text[0] | 0x20) >= 'a' &&
         (text[0] | 0x20) <= 'z';
}

bool has_share(std::string_view text) {
  return is_windows && text.size() > 2 && text.starts_with("//") && text[2] != '/';
}

size_t root_size(std::string_view text) {
  if (has_drive(text)) return text.substr(2).starts_with('/') ? 3 : 2;
  if (!has_share(text)) return text.starts_with('/') ? 1 : 0;
  const size_t server_end = text.find('/', 2);
  const size_t share_end = server_end == npos ? npos : text.find('/', server_end + 1);
  return share_end == npos ? text.size() : share_end + 1;
}

size_t filename_start(std::string_view text) { return std::max(root_size(text), text.rfind('/') + 1); }

size_t extension_start(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == npos || dot == 0 || name == ".." ? name.size() : dot;
}

std::vector<std::string_view> names_of(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t start = text.find_first_not_of('/', root_size(text)); start != npos;) {
    const size_t end = text.find('/', start);
    names.push_back(text.substr(start, end - start));
    start = text.find_first_not_of('/', end);
    if (start == npos && end != npos) names.emplace_back();
  }
  return names;
}

Path joined(std::string root, const std::vector<std::string_view>& names) {
  for (size_t at = 0; at < names.size(); ++at) root.append(at == 0 ? "" : "/").append(names[at]);
  return root.empty() ? "." : std::move(root);
}

bool is_empty_or_dot(std::string_view name) { return name.empty() || name == "."; }

}  // namespace

Path::Path(std::string text) : text_(std::move(text)) {
  if constexpr (is_windows) {
    std::ranges::replace(text_, '\\', '/');
    if (text_.starts_with("//?/UNC/")) text_.erase(2, 6);
    if (text_.starts_with("//?/") && has_drive(std::string_view(text_).substr(4))) text_.erase(0, 4);
    if (has_drive(text_)) text_[0] &= ~0x20;
  }
}

std::string Path::root() const {
  const std::string start = text_.substr(0, root_size(text_));
  return has_share(text_) && !start.ends_with('/') ? start + '/' : start;
}

bool Path::is_absolute() const { return root_size(text_) != 0; }

std::vector<std::string> Path::parts() const {
  std::vector<std::string> all;
  if (is_absolute()) all.push_back(root());
  for (const std::string_view name : names_of(text_)) all.emplace_back(name);
  return all;
}

Path Path::parent() const {
  size_t size = filename_start(text_);
  for (const size_t min_size = root_size(text_); size > min_size && text_[size - 1] == '/';) --size;
  return size == 0 ? "." : text_.substr(0, size);
}

std::string Path::filename() const { return text_.substr(filename_start(text_)); }

std::string Path::stem() const {
  const std::string name = filename();
  return name.substr(0, extension_start(name));
}

std::string Path::extension() const {
  const std::string name = filename();
  return name.substr(extension_start(name));
}

Path Path::without_dots() const {
  std::vector<std::string_view> names = names_of(text_);
  std::erase_if(names, is_empty_or_dot);
  return joined(root(), names);
}

Path Path::normal() const {
  if (empty()) return *this;
  std::vector<std::string_view> kept;
  for (const std::string_view name : names_of(text_)) {
    if (name == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (!is_empty_or_dot(name) && !(name == ".." && root().ends_with('/'))) {
      kept.push_back(name);
    }
  }
  return joined(root(), kept);
}

Path Path::relative_to(const Path& folder) const {
  if (root() != folder.root()) return {};
  const std::vector<std::string_view> ours = names_of(text_), theirs = names_of(folder.text_);
  const auto [down, up] = std::ranges::mismatch(ours, theirs);
  ptrdiff_t levels = 0;
  for (auto name = up; name != theirs.end(); ++name)
    levels += *name == ".." ? -1 : is_empty_or_dot(*name) ? 0 : 1;
  if (levels < 0) return {};
  std::vector<std::string_view> way(static_cast<size_t>(levels), "..");
  way.insert(way.end(), down, ours.end());
  return joined("", way);
}

bool Path::is_within(const Path& folder) const {
  const Path way = normal().relative_to(folder.normal());
  return !way.empty() && names_of(way.text_).front() != "..";
}

Path operator/(const Path& folder, const Path& rest) {
  if (rest.empty()) return folder;
  if (folder.empty() || folder.text_ == "." || rest.is_absolute()) return rest;
  if (rest.text_ == ".") return folder;
  return folder.text_ + (folder.text_.ends_with('/') ? "" : "/") + rest.text_;
}

}  // namespace baker

fmt::format_context::iterator fmt::formatter<baker::Path>::format(const baker::Path& path,
                                                                  format_context& context) const {
  return formatter<string_view>::format(path.string(), context);
}
