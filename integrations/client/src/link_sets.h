// The stages of a linked pipeline fit only in the forms that were made from the same files, so they change
// together.
//
// A stage's new shader is held back, and the watches of its link set that have another version are fetched
// again. Once all have the same, the next poll releases what they hold. While a stage has an error, nothing
// is released. All of these functions need the lock.
#ifndef BKR_LINK_SETS_H
#define BKR_LINK_SETS_H

#include "watch.h"

/// Takes note of the daemon's answer, and takes over its shader if that must be held back.
void bkr_note_link(BakerWatch* watch, BkrFetched* fetched);

void bkr_release_settled_link_sets(BkrWatcher* watcher);

/// Whether a CHANGED event is still to come for a stage that is linked with this one.
bool bkr_has_unreported_partner(const BakerWatch* watch);

#endif
