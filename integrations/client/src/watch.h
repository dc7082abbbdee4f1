// The state of watches, which the caller's thread and the client's own threads share.
//
// One thread listens to the daemon's events (listener.c). An event only marks a watch as stale, and one of a
// few fetchers then requests it (fetcher.c). Shaders therefore come only from requests, and a new connection,
// a `reset` and a `manifest` event all just mark every watch as stale.
//
// Events are not queued for the caller. A watch holds its latest state and the state that was last reported,
// and a poll reports the difference (watcher.c). One lock guards all of it, and is never held during I/O.
#ifndef BKR_WATCH_H
#define BKR_WATCH_H

#include "internal.h"

/// A node or the head of an intrusive circular list. A node that is in no list points at itself.
typedef struct BkrListNode {
  struct BkrListNode* previous;
  struct BkrListNode* next;
  BakerWatch* watch;  ///< NULL in a head.
} BkrListNode;

static inline void bkr_list_init(BkrListNode* node, BakerWatch* watch) {
  *node = (BkrListNode){node, node, watch};
}

static inline void bkr_list_remove(BkrListNode* node) {
  node->previous->next = node->next;
  node->next->previous = node->previous;
  bkr_list_init(node, node->watch);
}

static inline void bkr_list_append_once(BkrListNode* head, BkrListNode* node) {
  if (node->next != node) return;
  node->previous = head->previous;
  node->next = head;
  head->previous->next = node;
  head->previous = node;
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
  BkrListNode in_all, in_stale, in_pending;
  uint64_t index;
  bool index_may_have_moved;
  bool being_fetched;
  bool stale_again;  ///< Since that fetch began.
  bool has_ended;    ///< Its fetcher frees it.
  BkrOutcome latest, reported;

  // See link_sets.h.
  uint64_t link_set, link_version;
  bool knows_link_set;
  const BakerShader* held;  ///< Newer than `latest`, and waiting for the other stages.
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
  BkrListNode all, stale, pending;

  uint64_t connection, reported_connection;  ///< Numbered from 1, and 0 for none.
  uint64_t connection_count;
  const BakerError* outage;             ///< Why the last connection ended, or the last attempt failed.
  BakerErrorKind reported_outage_kind;  ///< 0 if none was reported since the last connection.
  bool may_release_held;                ///< A watch has been answered or has ended since the last look.
  BkrProgress progress;
  bool has_pending_progress;
  const BakerError* manifest_error;
  bool has_pending_manifest;

  // The event that the caller holds, and what it points at.
  BakerEvent event;
  BkrBuffer event_name;
  BkrProgress event_progress;
};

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

static inline bool bkr_has_unreported_shader(const BakerWatch* watch) {
  const BakerShader *latest = watch->latest.shader, *reported = watch->reported.shader;
  return latest && (!reported || strcmp(reported->tag, latest->tag) != 0);
}

/// Needs the lock.
void bkr_mark_stale(BakerWatch* watch);
void bkr_free_watch(BakerWatch* watch);

#endif
