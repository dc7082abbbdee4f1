// A manifest and the manifests that it includes, parsed and with their named entries merged.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "config/reader.hpp"

namespace baker::config {

inline constexpr size_t max_manifest_bytes = size_t{64} << 20;

class ManifestFiles {
 public:
  /// The shaders of one file.
  struct Section {
    const Node* shaders = nullptr;  ///< Null if it has none.
    /// The top-level maps whose options apply to them. A later one wins.
    std::vector<const Node*> levels;
  };

  /// `text` is that of the project's own manifest. The project learns which files and folders were read.
  ManifestFiles(Reader& reader, std::string_view text, Project& project);
  ManifestFiles(const ManifestFiles&) = delete;

  /// Whether every file could be read and parsed. If not, nothing else may be called.
  bool are_whole() const { return are_whole_; }
  const Node& root() const { return files_.front().nodes.front(); }
  /// Those of included files come before the includer's.
  const std::vector<Section>& sections() const { return sections_; }
  /// The entries of all files under "shaders", "groups", "profiles", "backends" or "axis_sets".
  const Node& merged(std::string_view key) const { return merged_.at(key); }

 private:
  struct File {
    std::deque<Node> nodes;
    std::vector<const File*> includes;
    bool is_loaded = false;  ///< False while its own includes are being read.
  };

  const File* load(std::string_view text, const Path& path);
  void load_includes(File& file, const Node& item);
  const File* load_include(const Path& path, const Node& item, bool is_match_of_glob);
  void merge_entries(const Node& root);
  void add_sections(const File& file, std::vector<const Node*> levels);
  void add_levels(const File& file, std::vector<const Node*>& levels, std::vector<const File*>& with_shaders);

  Reader& reader_;
  Project& project_;
  std::deque<File> files_;
  std::map<Path, const File*> by_real_path_;
  std::map<std::string_view, Node> merged_;
  std::map<std::pair<std::string_view, std::string_view>, Place> entry_places_;
  std::set<const File*> files_with_sections_;
  std::vector<Section> sections_;
  bool are_whole_ = true;
};

}  // namespace baker::config
