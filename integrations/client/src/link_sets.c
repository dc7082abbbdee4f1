#include "link_sets.h"

/// Marks the set of stages that are no longer linked, since the daemon may give its number to other shaders.
#define FORMER_SET (UINT64_C(1) << 63)

static bool are_partners(const BakerWatch* watch, const BakerWatch* other) {
  return other != watch && watch->link_set != 0 && other->link_set == watch->link_set;
}

/// Whether all the watched stages of this link set have the same version and no error. After a change to the
/// manifest, no set is settled until every watch has been fetched again, since any of them may have joined
/// it.
static bool is_settled(const BakerWatch* watch) {
  for (const BkrListNode* node = watch->watcher->all.next; node->watch; node = node->next) {
    const BakerWatch* other = node->watch;
    if (!other->knows_link_set) return false;
    if (other->link_set == watch->link_set &&
        (other->link_version != watch->link_version || other->latest.error))
      return false;
  }
  return true;
}

static bool has_reported_all_stages(const BakerWatch* watch) {
  for (const BkrListNode* node = watch->watcher->all.next; node->watch; node = node->next) {
    const BakerWatch* other = node->watch;
    if (other->link_set == watch->link_set && (other->held || bkr_has_unreported_shader(other))) return false;
  }
  return is_settled(watch);
}

/// Stages that are no longer linked must still switch to their unlinked forms together, so they stay a set
/// until then.
static uint64_t link_set_after(const BakerWatch* watch, const BkrFetched* fetched) {
  const bool is_in_manifest = fetched->index != BKR_NO_INDEX;
  if (fetched->link_set != 0 || watch->link_set == 0 || !is_in_manifest) return fetched->link_set;
  return (watch->link_set & FORMER_SET) != 0 && has_reported_all_stages(watch) ? 0
                                                                               : watch->link_set | FORMER_SET;
}

void bkr_note_link(BakerWatch* watch, BkrFetched* fetched) {
  watch->link_set = link_set_after(watch, fetched);
  watch->link_version = fetched->link_version;
  watch->knows_link_set = !watch->index_may_have_moved;
  watch->watcher->may_release_held = true;
  if (watch->link_set == 0) bkr_replace_shader(&watch->held, NULL);
  if (watch->link_set == 0 || fetched->error) return;

  if (fetched->shader) bkr_replace_shader(&watch->held, fetched->shader);
  fetched->shader = NULL;
  for (const BkrListNode* node = watch->watcher->all.next; node->watch; node = node->next) {
    BakerWatch* other = node->watch;
    if (are_partners(watch, other) && other->link_version != watch->link_version && !other->latest.error)
      bkr_mark_stale(other);
  }
}

void bkr_release_settled_link_sets(BkrWatcher* watcher) {
  if (!watcher->may_release_held) return;
  watcher->may_release_held = false;
  for (const BkrListNode* node = watcher->all.next; node->watch; node = node->next) {
    BakerWatch* watch = node->watch;
    if (!watch->held || !is_settled(watch)) continue;
    bkr_replace_shader(&watch->latest.shader, watch->held);
    watch->held = NULL;
    bkr_list_append_once(&watcher->pending, &watch->in_pending);
  }
}

bool bkr_has_unreported_partner(const BakerWatch* watch) {
  if (watch->link_set == 0) return false;
  for (const BkrListNode* node = watch->watcher->pending.next; node->watch; node = node->next) {
    if (are_partners(watch, node->watch) && bkr_has_unreported_shader(node->watch)) return true;
  }
  return false;
}
