#include "compiler/source/file_set.hpp"

#include <algorithm>

namespace baker::source {
namespace {

std::string included_name(std::string_view header) {
  std::string name(header.substr(1, header.size() - 2));
  std::ranges::replace(name, '\\', '/');
  return name;
}

/// The path of `name` below the mount with the longest prefix that it starts with.
std::optional<std::string> mounted_path(std::string_view name, std::span<const IncludeMount> mounts) {
  std::optional<std::string> path;
  size_t longest = 0;
  for (const IncludeMount& mount : mounts) {
    // A virtual path is no path of the file system, and has forward slashes everywhere.
    const std::string prefix = mount.prefix.ends_with('/') ? mount.prefix : mount.prefix + '/';
    if (prefix.size() <= longest || !name.starts_with(prefix)) continue;
    longest = prefix.size();
    path = Path(mount.folder) / name.substr(std::min(name.find_first_not_of('/', longest), name.size()));
  }
  return path;
}

/// The latest version of each file that the process has lexed, so that a daemon lexes only what a save has
/// changed. Files are still read each time, and compared by content. It is emptied when it is full.
class RecentFiles {
 public:
  std::shared_ptr<const LexedFile> lex(const std::string& identity, const Hash& content,
                                       std::string_view bytes) {
    std::unique_lock lock(mutex_);
    if (const auto known = files_.find(identity); known != files_.end() && known->second.content == content)
      return known->second.lexed;
    lock.unlock();
    const auto lexed = std::make_shared<const LexedFile>(bytes);
    if (bytes.size() > max_text_bytes) return lexed;
    lock.lock();
    Version& latest = files_[identity];
    text_bytes_ = text_bytes_ - latest.text_bytes + bytes.size();
    latest = {content, lexed, bytes.size()};
    if (text_bytes_ > max_text_bytes || files_.size() > max_files) {
      files_.clear();
      text_bytes_ = 0;
    }
    return lexed;
  }

 private:
  static constexpr size_t max_text_bytes = size_t{2} << 20;  // Its tokens take about six times as much.
  static constexpr size_t max_files = 4096;

  struct Version {
    Hash content;
    std::shared_ptr<const LexedFile> lexed;
    size_t text_bytes = 0;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Version> files_;
  size_t text_bytes_ = 0;
};

}  // namespace

const LexedFile& FileSet::lex(const std::string& identity, const Hash& content, std::string_view bytes) {
  static RecentFiles recent;
  std::shared_ptr<const LexedFile>& lexed = lexed_[content];
  if (!lexed) lexed = recent.lex(identity, content, bytes);
  return *lexed;
}

const SourceFile& FileSet::at(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return load(path);
}

const SourceFile& FileSet::load(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  SourceFile& file = entry->second;
  if (!is_new) return file;
  file.path = path;
  file.name = Path(path).normal();
  file.folder = path.substr(0, path.size() - Path(path).filename().size());
  Result<std::optional<FileContent>> read = provider_.read(path);
  if (!read) {
    file.unreadable = read.error();
  } else if (std::optional<FileContent>& content = *read) {
    file.identity = std::move(content->identity);
    file.content = hash_bytes(content->bytes);
    file.lexed = &lex(file.identity, file.content, content->bytes);
  }
  // "link/../a.h" is in the parent of the link's target, so dropping "link/.." could name another file.
  if (file.lexed && file.name != path && path.contains("..") && load(file.name).identity != file.identity)
    file.name = path;
  return file;
}

const SourceFile& FileSet::at(const std::string& path, std::span<const BuiltinFile> builtins) {
  const SourceFile& file = at(path);
  const auto builtin = std::ranges::find(builtins, path, &BuiltinFile::path);
  if (file.lexed || file.unreadable || builtin == builtins.end()) return file;
  const Hash content = hash_bytes(builtin->text);
  const std::scoped_lock lock(mutex_);
  const LexedFile& lexed = lex(path, content, builtin->text);
  return builtins_
      .try_emplace({path, &lexed}, SourceFile{path, file.name, file.folder, path, content, &lexed})
      .first->second;
}

const SourceFile& FileSet::included_at(const std::string& path, std::string_view header,
                                       std::span<const BuiltinFile> builtins) {
  const SourceFile& file = at(path, builtins);
  if (!disks_ignore_case || !file.lexed || &file != &at(path)) return file;
  const std::scoped_lock lock(mutex_);
  if (is_spelled_as_on_disk(path, included_name(header))) return file;
  return misspelled_.try_emplace(path, SourceFile{path, file.name, file.folder}).first->second;
}

bool FileSet::is_spelled_as_on_disk(Path path, Path header) {
  for (; header.filename() == path.filename() && !path.filename().empty() && header != ".";
       header = header.parent(), path = path.parent()) {
    if (path.filename() == "." || path.filename() == "..") continue;
    std::vector<std::string>& names = listings_[path.parent()];
    // A listing from earlier may lack a new file.
    if (!std::ranges::binary_search(names, path.filename())) names = provider_.names_in(path.parent());
    if (!names.empty() && !std::ranges::binary_search(names, path.filename())) return false;
  }
  return true;
}

const Result<std::optional<FileContent>>& FileSet::bytes_at(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = bytes_.try_emplace(path);
  if (is_new) entry->second = provider_.read(path);
  return entry->second;
}

std::string FileSet::hint_on_letter_case(std::span<const std::string> paths) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : paths) {
    if (const std::optional<std::string> other = provider_.in_other_case(path))
      return "; there is " + *other +
             (disks_ignore_case ? ", and letter case must match, as it must on Linux"
                                : ", and letter case matters here");
  }
  return {};
}

std::vector<std::string> FileSet::names_in(const Path& folder) {
  const std::scoped_lock lock(mutex_);
  return provider_.names_in(folder);
}

std::shared_ptr<const ExternalCompiler> FileSet::external_compiler(Compiler compiler) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const ExternalCompiler>& known = external_compilers_[compiler];
  if (!known) known = find_compiler(compiler);
  return known;
}

const SlangDependencies& FileSet::slang_dependencies(const SourceText& source,
                                                     const CompileOptions& options) {
  std::vector<std::string> key = external_arguments(source, options, "");
  std::unique_lock lock(mutex_);
  if (const auto known = slang_dependencies_.find(key); known != slang_dependencies_.end())
    return known->second;
  lock.unlock();
  SlangDependencies listed = ask_slangc_for_dependencies(source, options, provider_.folder());
  lock.lock();
  return slang_dependencies_.try_emplace(std::move(key), std::move(listed)).first->second;
}

std::vector<std::string> include_candidates(std::string_view header, const SourceFile& includer,
                                            const SourceRequest& request,
                                            std::span<const SourceFile* const> outer) {
  const std::string name = included_name(header);
  if (std::optional<std::string> mounted = mounted_path(name, request.mounts)) return {std::move(*mounted)};
  const Path included(name);
  if (included.is_absolute()) return {name};
  std::vector<std::string> paths;
  if (header.starts_with('"')) {
    paths.push_back(includer.folder / included);
    for (size_t at = outer.size(); at-- > 0;) paths.push_back(outer[at]->folder / included);
  }
  for (const std::string& folder : request.include_dirs) paths.push_back(folder / included);
  return paths;
}

}  // namespace baker::source
