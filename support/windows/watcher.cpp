// ReadDirectoryChangesW watches folders, with all their handles on one completion port. A path is followed
// name by name, and each name is watched in its folder, so a folder that is replaced and a missing one that
// appears are seen, while other files wake no one.
//
// Windows refuses to rename a folder while anything inside it is open, which would break a branch switch. So
// the project's root is watched with its whole subtree, and nothing below it is held open. So is each folder
// beside the root, or beside a folder above it, that leads to a source.
#include "support/watcher.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "support/file_stamp.hpp"
#include "support/files.hpp"
#include "support/windows/win32.hpp"

namespace baker {
namespace {

using win32::Handle;

constexpr DWORD events = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                         FILE_NOTIFY_CHANGE_ATTRIBUTES | FILE_NOTIFY_CHANGE_SIZE |
                         FILE_NOTIFY_CHANGE_LAST_WRITE;
/// A share takes no larger buffer.
constexpr DWORD buffer_bytes = 64 << 10;

/// A share that has no change notification may say so only when a read completes.
constexpr DWORD permanent_errors[] = {ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_TOO_MANY_CMDS};

Path folded(std::wstring_view path) {
  std::wstring upper(path);
  ::LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, path.data(), static_cast<int>(path.size()),
                  upper.data(), static_cast<int>(upper.size()), nullptr, nullptr, 0);
  return win32::to_utf8(upper);
}

Path folded(const Path& path) { return folded(std::wstring_view(win32::to_utf16(path.string()))); }

/// What matters below one watched folder. The paths are relative to it, and `folded`.
struct Interest {
  bool has_subtree = false;
  std::set<Path> files;
  std::set<Path> ancestors;  ///< The folders on the way. They count only when created, deleted or renamed.
  std::set<Path> folders;    ///< So does any name directly in one of these.

  bool includes(const Interest& other) const {
    return std::ranges::includes(files, other.files) && std::ranges::includes(ancestors, other.ancestors) &&
           std::ranges::includes(folders, other.folders);
  }

  bool covers(const Path& changed, DWORD action) const {
    // A program may use a file's short name, as in SHADER~1.FRA, and the event then has that.
    if (files.contains(changed) || is_short_name(changed)) return true;
    return action != FILE_ACTION_MODIFIED &&
           (ancestors.contains(changed) || folders.contains(changed.parent()));
  }

  static bool is_short_name(const Path& path) {
    const std::string& text = path.string();
    const size_t tilde = text.find('~');
    return tilde != text.npos && text[tilde + 1] >= '1' && text[tilde + 1] <= '9';
  }
};

/// The folders that are to be watched, and what for.
class WatchPlan {
 public:
  explicit WatchPlan(const WatchList& list) : root_(list.root.empty() ? Path() : canonical_path(list.root)) {
    if (!root_.empty()) subtrees_.insert(folded(root_));
    for (const Path& file : list.files) add_subtree_beside_root(absolute_path(file).normal());
    for (const Path& file : list.files) add_spellings(file, false);
    for (const Path& folder : list.folders) add_spellings(folder, true);
  }

  bool is_above_root(const Path& folder) const {
    return !root_.empty() && folder != root_ && root_.is_within(folder);
  }

  std::map<Path, Interest> interests;
  std::set<Path> subfolders;  ///< Those on the way that lie in a subtree.

 private:
  /// A file that shares only its drive with the root is most likely a compiler's.
  void add_subtree_beside_root(const Path& file) {
    if (root_.empty() || folded(file).is_within(folded(root_))) return;
    Path top = file;
    while (top != top.parent() && !folded(root_).is_within(folded(top.parent()))) top = top.parent();
    if (top != file && top.parent() != top.root() && is_regular_file(file)) subtrees_.insert(folded(top));
  }

  /// A link is watched, and so is what it leads to.
  void add_spellings(const Path& path, bool is_folder) {
    const Path spelled = absolute_path(path).normal();
    for (const Path& each : std::set{spelled, canonical_path(spelled)}) add(each, is_folder);
  }

  void add(const Path& path, bool is_folder) {
    Path watched = path.root();
    Path below;
    const std::vector<std::string> parts = path.parts();
    for (size_t at = 1; at < parts.size(); ++at) {
      below = below / parts[at];
      Interest& interest = interest_in(watched);
      const bool is_file = at + 1 == parts.size() && !is_folder;
      (is_file ? interest.files : interest.ancestors).insert(folded(below));
      if (is_file) return;
      if (interest.has_subtree) {
        subfolders.insert(watched / below);
      } else {
        watched = watched / std::exchange(below, {});
        if (folded(watched) == folded(root_)) watched = root_;
      }
    }
    interest_in(watched).folders.insert(below.empty() ? "." : folded(below));
  }

  Interest& interest_in(const Path& folder) {
    return interests.try_emplace(folder, Interest{.has_subtree = subtrees_.contains(folded(folder))})
        .first->second;
  }

  const Path root_;
  std::set<Path> subtrees_;
};

/// The kernel writes to it for as long as a read is pending.
struct FolderWatch {
  bool read() {
    operation = {};
    is_pending = ::ReadDirectoryChangesW(folder.get(), buffer, sizeof buffer, interest.has_subtree, events,
                                         nullptr, &operation, nullptr);
    return is_pending;
  }

  bool has_relevant_event(DWORD bytes) const {
    if (bytes == 0) return true;  // The buffer has overflowed, so anything may have changed.
    for (const char* at = buffer;;) {
      const auto& event = *reinterpret_cast<const FILE_NOTIFY_INFORMATION*>(at);
      if (interest.covers(folded(std::wstring_view(event.FileName, event.FileNameLength / sizeof(wchar_t))),
                          event.Action))
        return true;
      if (event.NextEntryOffset == 0) return false;
      at += event.NextEntryOffset;
    }
  }

  Handle folder;
  uint64_t inode = 0;
  Interest interest;
  OVERLAPPED operation{};
  bool is_pending = false;
  DWORD permanent_error = 0;
  alignas(FILE_NOTIFY_INFORMATION) char buffer[buffer_bytes];
};

}  // namespace

struct Watcher::State {
  ~State() {
    for (auto& [folder, watch] : watches) close(std::move(watch));
    for (Completion each; !closing.empty() && next(each, INFINITE);) closing.erase(each.watch);
  }

  struct Completion {
    FolderWatch* watch = nullptr;  ///< Null for an interruption.
    DWORD bytes = 0;
    DWORD error = 0;
  };

  /// Returns false when the time is up.
  bool next(Completion& completion, DWORD milliseconds) const {
    ULONG_PTR key = 0;
    OVERLAPPED* operation = nullptr;
    const bool has_succeeded =
        ::GetQueuedCompletionStatus(port.get(), &completion.bytes, &key, &operation, milliseconds);
    completion.error = has_succeeded ? 0 : ::GetLastError();
    completion.watch = reinterpret_cast<FolderWatch*>(key);
    return has_succeeded || operation != nullptr;
  }

  /// Null on failure, with the cause in `GetLastError`.
  std::unique_ptr<FolderWatch> open(const Path& folder, uint64_t inode, Interest interest) const {
    auto watch = std::make_unique<FolderWatch>();
    watch->inode = inode;
    watch->interest = std::move(interest);
    watch->folder = win32::open_existing(folder, FILE_LIST_DIRECTORY, FILE_FLAG_OVERLAPPED);
    const bool is_watching =
        watch->folder &&
        ::CreateIoCompletionPort(watch->folder.get(), port.get(), reinterpret_cast<ULONG_PTR>(watch.get()),
                                 0) != nullptr &&
        watch->read();
    return is_watching ? std::move(watch) : nullptr;
  }

  void close(std::unique_ptr<FolderWatch> watch) {
    if (!watch || !watch->is_pending) return;
    ::CancelIoEx(watch->folder.get(), &watch->operation);
    watch->folder = Handle();
    FolderWatch* const key = watch.get();
    closing.emplace(key, std::move(watch));
  }

  bool has_relevant_event(const Completion& completion) {
    const std::scoped_lock lock(mutex);
    if (closing.erase(completion.watch) != 0) return false;
    FolderWatch& watch = *completion.watch;
    const bool is_relevant = completion.error != 0 || watch.has_relevant_event(completion.bytes);
    if ((completion.error == 0 || completion.error == ERROR_NOTIFY_ENUM_DIR) && watch.read())
      return is_relevant;
    // Most likely the folder is being deleted, which is complete only when it is closed.
    if (std::ranges::count(permanent_errors, completion.error) != 0) watch.permanent_error = completion.error;
    watch.is_pending = false;
    watch.folder = Handle();
    return true;
  }

  const Handle port{::CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 0)};
  std::mutex mutex;
  std::map<Path, std::unique_ptr<FolderWatch>> watches;
  std::map<Path, uint64_t> subfolder_inodes;
  std::map<FolderWatch*, std::unique_ptr<FolderWatch>>
      closing;  ///< Each stays until its read has been cancelled.
};

Watcher::Watcher() : state_(std::make_unique<State>()) {}
Watcher::~Watcher() = default;

Result<bool> Watcher::watch(const WatchList& list) {
  WatchPlan plan(list);
  // Holding the lock keeps the events of a new watch from being read before it is known.
  const std::scoped_lock lock(state_->mutex);
  auto before = std::exchange(state_->watches, {});
  Result<bool> grew = false;
  for (auto& [folder, interest] : plan.interests) {
    const std::optional<FileStamp> stamp = stamp_of_folder(folder);
    if (!stamp) continue;  // Its parent is watched.
    std::unique_ptr<FolderWatch>& known = before[folder];
    if (known && known->permanent_error != 0) {
      if (!plan.is_above_root(folder))
        grew = fail("cannot watch {}: {}", folder, win32::describe(known->permanent_error));
      state_->watches[folder] = std::move(known);
    } else if (known && known->is_pending && known->inode == stamp->inode &&
               known->interest.has_subtree == interest.has_subtree) {
      if (grew && !known->interest.includes(interest)) grew = true;
      known->interest = std::move(interest);
      state_->watches[folder] = std::move(known);
    } else if (std::unique_ptr<FolderWatch> opened =
                   state_->open(folder, stamp->inode, std::move(interest))) {
      if (grew) grew = true;
      state_->watches[folder] = std::move(opened);
    } else if (const DWORD error = ::GetLastError(); !plan.is_above_root(folder) && is_folder(folder)) {
      grew = fail("cannot watch {}: {}", folder, win32::describe(error));
    }
  }
  for (auto& [folder, watch] : before) state_->close(std::move(watch));
  // Wine follows a subtree only into the folders that have been opened since the watch began. So a folder
  // that is opened for the first time counts as newly watched.
  std::map<Path, uint64_t> opened;
  for (const Path& each : plan.subfolders) {
    if (!win32::open_existing(each, FILE_READ_ATTRIBUTES)) continue;
    const uint64_t inode = opened[each] = stamp_of_folder(each).value_or(FileStamp()).inode;
    if (grew && state_->subfolder_inodes[each] != inode) grew = true;
  }
  state_->subfolder_inodes = std::move(opened);
  return grew;
}

bool Watcher::wait(std::optional<std::chrono::milliseconds> timeout) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (;;) {
    const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    if (timeout && spent >= *timeout) return false;
    State::Completion completion;
    if (!state_->next(completion, timeout ? static_cast<DWORD>((*timeout - spent).count()) : INFINITE) ||
        completion.watch == nullptr)
      return false;
    if (state_->has_relevant_event(completion)) return true;
  }
}

void Watcher::interrupt() { ::PostQueuedCompletionStatus(state_->port.get(), 0, 0, nullptr); }

}  // namespace baker
