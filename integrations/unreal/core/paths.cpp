#include "paths.hpp"

#include <algorithm>

namespace baker::unreal {
namespace {

using Parts = std::vector<std::string>;

bool is_letter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }
char lower(char letter) { return is_letter(letter) ? static_cast<char>(letter | 0x20) : letter; }
bool is_slash(char letter) { return letter == '/' || letter == '\\'; }
bool has_drive(const std::string& path) { return path.size() >= 2 && is_letter(path[0]) && path[1] == ':'; }
bool is_share(const std::string& path) { return path.size() >= 2 && is_slash(path[0]) && is_slash(path[1]); }

/// The first is the root: "" for "/", "/" for a network share, or a drive.
Parts parts_of(const std::string& path) {
  Parts parts;
  for (size_t start = 0, end = 0; start <= path.size(); start = end + 1) {
    end = std::min(path.find_first_of("/\\", start), path.size());
    const std::string part = path.substr(start, end - start);
    if (part == ".." && parts.size() > 1) {
      parts.pop_back();
    } else if (parts.empty() || !(part.empty() || part == ".")) {
      parts.push_back(part);
    }
  }
  if (is_share(path)) parts[0] = "/";
  return parts;
}

std::string joined(std::string start, const Parts& parts, size_t first) {
  for (size_t at = first; at < parts.size(); ++at) start += '/' + parts[at];
  return start;
}

std::string normal(const std::string& path) {
  const Parts parts = parts_of(path);
  return joined(parts[0], parts, 1);
}

size_t shared_parts(const std::string& one, const std::string& other) {
  const Parts first = parts_of(identity_of(one));
  const Parts second = parts_of(identity_of(other));
  return static_cast<size_t>(std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first -
                             first.begin());
}

/// By the deepest folder that holds it.
std::string translated(const std::string& path, const std::vector<Mapping>& mappings,
                       std::string Mapping::* from, std::string Mapping::* to) {
  std::string result;
  size_t deepest = 0;
  for (const Mapping& each : mappings) {
    const size_t depth = parts_of(each.*from).size();
    if (depth <= deepest || shared_parts(path, each.*from) != depth) continue;
    deepest = depth;
    result = joined(each.*to, parts_of(path), depth);
  }
  return result;
}

}  // namespace

Paths::Paths(const std::vector<Mapping>& shaders, const std::vector<Mapping>& machines, Drives drives)
    : drives_(drives) {
  for (const Mapping& each : shaders) {
    const Parts name = parts_of(each.from);
    if (name.size() < 2 || name[1] == "Engine" || name[1] == "Platform" || name[1] == "ShaderAutogen")
      continue;
    shaders_.push_back({normal(each.from), normal(each.to)});
    has_drives_ = has_drives_ || has_drive(each.to);
  }
  std::sort(shaders_.begin(), shaders_.end(),
            [](const Mapping& one, const Mapping& other) { return one.from < other.from; });
  for (const Mapping& each : machines) machines_.push_back({normal(each.from), normal(each.to)});
}

std::string Paths::real_of_virtual(const std::string& path) const {
  return translated(path, shaders_, &Mapping::from, &Mapping::to);
}

std::string Paths::daemon_of_real(const std::string& path) const {
  if (std::string mapped = translated(path, machines_, &Mapping::from, &Mapping::to); !mapped.empty())
    return mapped;
  return has_drive(path) && drives_ == Drives::as_in_wsl
             ? joined(std::string("/mnt/") + lower(path[0]), parts_of(path), 1)
             : normal(path);
}

std::string Paths::real_of_daemon(const std::string& path) const {
  if (std::string mapped = translated(path, machines_, &Mapping::to, &Mapping::from); !mapped.empty())
    return mapped;
  const Parts parts = parts_of(path);
  const bool is_on_a_drive = has_drives_ && drives_ == Drives::as_in_wsl && parts.size() > 2 &&
                             parts[1] == "mnt" && parts[2].size() == 1 && is_letter(parts[2][0]);
  return is_on_a_drive ? joined({static_cast<char>(parts[2][0] & ~0x20), ':'}, parts, 3) : normal(path);
}

std::string identity_of(const std::string& path) {
  std::string identity = normal(path);
  if (has_drive(path) || is_share(path))
    std::transform(identity.begin(), identity.end(), identity.begin(), lower);
  return identity;
}

bool is_within(const std::string& folder, const std::string& path) {
  return shared_parts(folder, path) == parts_of(folder).size();
}

std::string relative_to(const std::string& folder, const std::string& path) {
  const size_t shared = shared_parts(folder, path);
  if (shared < 2) return normal(path);
  const std::string up = joined(".", Parts(parts_of(folder).size() - shared, ".."), 0);
  const std::string way = joined(up, parts_of(path), shared);
  return way == "." ? way : way.substr(2);
}

}  // namespace baker::unreal
