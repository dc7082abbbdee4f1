#include "link_sets.h"

static bool are_partners(const BakerWatch* watch, const BakerWatch* other) {
  return other != watch && watch->link_set != 0 && other->link_set == watch->link_set;
}

void bkr_note_link(BakerWatch* watch, BkrFetched* fetched) {
  // Stages that are no longer linked must still make that change together, so they keep their set.
  if (fetched->link_set != 0 || fetched->index == BKR_NO_INDEX) watch->link_set = fetched->link_set;
  watch->link_version = fetched->link_version;
  watch->knows_link_set = !watch->index_may_have_moved;
  watch->watcher->may_release_held = true;
  if (watch->link_set == 0) bkr_replace_shader(&watch->held, NULL);
  if (watch->link_set == 0 || fetched->error) return;

  if (fetched->shader) bkr_replace_shader(&watch->held, fetched->shader);
  fetched->shader = NULL;
  for (const BkrLink* link = watch->watcher->all.next; link->watch; link = link->next) {
    BakerWatch* other = link->watch;
    if (are_partners(watch, other) && other->link_version != watch->link_version && !other->latest.error)
      bkr_mark_stale(other);
  }
}

/// A watch that has had no answer since the manifest changed may belong to any set.
static bool is_settled(const BakerWatch* watch) {
  for (const BkrLink* link = watch->watcher->all.next; link->watch; link = link->next) {
    const BakerWatch* other = link->watch;
    if (!other->knows_link_set) return false;
    if (other->link_set == watch->link_set &&
        (other->link_version != watch->link_version || other->latest.error))
      return false;
  }
  return true;
}

void bkr_release_settled_link_sets(BkrWatcher* watcher) {
  if (!watcher->may_release_held) return;
  watcher->may_release_held = false;
  for (const BkrLink* link = watcher->all.next; link->watch; link = link->next) {
    BakerWatch* watch = link->watch;
    if (!watch->held || !is_settled(watch)) continue;
    bkr_replace_shader(&watch->latest.shader, watch->held);
    watch->held = NULL;
    bkr_link_append_once(&watcher->pending, &watch->in_pending);
  }
}

bool bkr_has_unreported_partner(const BakerWatch* watch) {
  if (watch->link_set == 0) return false;
  for (const BkrLink* link = watch->watcher->pending.next; link->watch; link = link->next) {
    if (are_partners(watch, link->watch) && bkr_has_unreported_shader(link->watch)) return true;
  }
  return false;
}
