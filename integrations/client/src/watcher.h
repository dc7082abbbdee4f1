// Keeps watched permutations up to date, off the caller's thread.
//
// One thread listens to the daemon's events (listener.c). An event only says "look again": it puts a watch in
// a queue, and one of a few fetchers asks for it (fetcher.c). So the answer to a request is the one source of
// truth, and a new connection, a `reset` and a `manifest` all come down to queueing every watch.
//
// Nothing is queued for the caller. Each thing has what is true and what the caller was told, and a poll
// reports a difference (watcher.c). One lock guards all of it, and is never held over a socket or a file.
#ifndef BKR_WATCHER_H
#define BKR_WATCHER_H

#include "internal.h"

enum {
  BKR_FETCHER_COUNT = 4,  // So that one slow compile does not hold up the other watches.
  BKR_LONGEST_RETRY_MS = 1000,
};

/// A place in a circular list, or its head. One that is in no list points at itself.
typedef struct BkrLink {
  struct BkrLink* previous;
  struct BkrLink* next;
  BakerWatch* watch;  ///< NULL in a head.
} BkrLink;

static inline void bkr_link_init(BkrLink* link, BakerWatch* watch) { *link = (BkrLink){link, link, watch}; }

static inline void bkr_link_remove(BkrLink* link) {
  link->previous->next = link->next;
  link->next->previous = link->previous;
  bkr_link_init(link, link->watch);
}

static inline void bkr_link_append_once(BkrLink* head, BkrLink* link) {
  if (link->next != link) return;
  link->previous = head->previous;
  link->next = head;
  head->previous->next = link;
  head->previous = link;
}

typedef struct BkrOutcome {
  const BakerShader* shader;  ///< The last good one.
  const BakerError* error;
} BkrOutcome;

struct BakerWatch {
  BkrWatcher* watcher;
  char* name;
  char* target;
  void* user_data;
  BkrLink in_all, in_stale, in_news;
  uint64_t index;
  bool index_may_have_moved;
  bool being_fetched;
  bool stale_again;  ///< Since that fetch began.
  bool has_ended;    ///< Its fetcher frees it.
  BkrOutcome latest, told;
};

typedef struct BkrProgress {
  char state[16];
  uint64_t done, total;
} BkrProgress;

struct BkrWatcher {
  const BkrSearch* search;
  BkrMonitor* monitor;
  BkrThread* listener;
  BkrSocket stop;
  BkrLink all, stale, news;

  uint64_t connection, told_connection;  ///< Numbered from 1, and 0 for none.
  uint64_t connection_count;
  const BakerError* outage;         ///< Why the last connection ended, or the last attempt failed.
  BakerErrorKind told_outage_kind;  ///< 0 if none was told since the last connection.
  BkrProgress progress;
  bool has_progress_news;
  const BakerError* manifest_error;
  bool has_manifest_news;

  // The event that the caller holds, and what it points at.
  BakerEvent event;
  BkrBuffer event_name;
  BkrProgress event_progress;
};

/// One connection to the event stream. Its fetchers end with it, so none waits on for a daemon that is gone.
typedef struct BkrConnection {
  BkrWatcher* watcher;
  BkrAddress address;
  BkrSocket stop;
  bool is_over;
  BkrThread* fetchers[BKR_FETCHER_COUNT];
} BkrConnection;

static inline void bkr_unlock_and_notify(BkrWatcher* watcher) {
  bkr_notify_all(watcher->monitor);
  bkr_unlock(watcher->monitor);
}

/// These two take over the new reference.
static inline void bkr_replace_shader(const BakerShader** place, const BakerShader* shader) {
  baker_shader_release(*place);
  *place = shader;
}

static inline void bkr_replace_error(const BakerError** place, const BakerError* error) {
  baker_error_release(*place);
  *place = error;
}

/// Needs the lock.
void bkr_mark_stale(BakerWatch* watch);
void bkr_free_watch(BakerWatch* watch);

/// The threads. The argument is a watcher for the first, and a connection for the second.
void bkr_run_listener(void* argument);
void bkr_run_fetcher(void* argument);

#endif
