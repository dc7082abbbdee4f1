// A file has three names: Unreal's virtual one, the editor's, and the daemon's, which may be in WSL or on
// another machine. All are UTF-8. Results have forward slashes.
#pragma once

#include <string>
#include <vector>

namespace baker::unreal {

/// The same folder under two names.
struct Mapping {
  std::string from;
  std::string to;
};

/// Where the daemon has a Windows drive that no mapping names.
enum class Drives { as_in_wsl, as_in_editor };

class Paths {
 public:
  /// `shaders` lead from virtual folders to the editor's, and `machines` from the editor's to the daemon's.
  /// The engine's own folders are left out: its shaders are not checked, and its files are not watched.
  Paths(const std::vector<Mapping>& shaders, const std::vector<Mapping>& machines,
        Drives drives = Drives::as_in_wsl);

  const std::vector<Mapping>& shader_folders() const { return shaders_; }

  /// Empty for a path that is in none of the folders.
  std::string real_of_virtual(const std::string& path) const;
  std::string daemon_of_real(const std::string& path) const;
  std::string real_of_daemon(const std::string& path) const;

 private:
  std::vector<Mapping> shaders_;
  std::vector<Mapping> machines_;
  Drives drives_;
  bool has_drives_ = false;
};

/// Equal for all spellings of one path: without "." and "..", and on a Windows drive in lower case.
std::string identity_of(const std::string& path);

/// Whether `path` is `folder` or lies below it.
bool is_within(const std::string& folder, const std::string& path);

/// `path` as seen from `folder`, or else whole.
std::string relative_to(const std::string& folder, const std::string& path);

}  // namespace baker::unreal
