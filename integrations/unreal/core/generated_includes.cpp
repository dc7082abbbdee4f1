#include "generated_includes.hpp"

#include <algorithm>
#include <cstdint>

namespace baker::unreal {
namespace {

/// 64-bit FNV-1a.
std::string hash_of(const Includes& includes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const auto& [path, text] : includes) {
    for (const std::string* part : {&path, &text}) {
      for (size_t at = 0; at <= part->size(); ++at)  // With the terminator.
        hash = (hash ^ static_cast<unsigned char>((*part)[at])) * 0x100000001b3;
    }
  }
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[hash >> shift & 15];
  return digits;
}

/// The virtual folder to mount for an include, or nothing. The path may not lead out of the Saved folder.
std::string mount_of(const std::string& path, const std::vector<Mapping>& real_folders) {
  if (path.rfind('/', 0) != 0 || path.find_first_of("\\:") != path.npos || path.find("/.") != path.npos ||
      path.find("//") != path.npos)
    return {};
  const std::string generated = "/Generated";
  if (const size_t at = path.find(generated + '/'); at != path.npos)
    return path.substr(0, at + generated.size());
  const bool is_among_real_files =
      std::any_of(real_folders.begin(), real_folders.end(),
                  [&](const Mapping& each) { return is_within(each.from, path); });
  return is_among_real_files ? "" : path.substr(0, path.rfind('/'));
}

}  // namespace

PlacedIncludes place_includes(const Includes& includes, const std::vector<Mapping>& real_folders,
                              const std::string& saved_folder, Files& files) {
  const std::string root =
      saved_folder.substr(0, saved_folder.find_last_not_of("/\\") + 1) + generated_folder;
  const std::string folder = root + '/' + hash_of(includes);
  PlacedIncludes placed;
  for (const auto& [path, text] : includes) {
    const std::string mount = mount_of(path, real_folders);
    if (mount.empty()) {
      placed.left_out.insert(path);
      continue;
    }
    placed.mounts[mount] = folder + mount;
    files.emplace(folder + path, text);
    files.emplace(root + "/.gitignore", "# These files hold Epic's text. Do not commit or share them.\n*\n");
  }
  return placed;
}

}  // namespace baker::unreal
