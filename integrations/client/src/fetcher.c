#include "fetcher.h"

#include "link_sets.h"

/// Whether an error concerns the connection to the daemon, and not the shader.
static bool is_transient(const BakerError* error) {
  return error && (error->kind == BAKER_ERROR_NO_DAEMON || error->kind == BAKER_ERROR_DENIED ||
                   error->kind == BAKER_ERROR_TIMEOUT || error->kind == BAKER_ERROR_SYSTEM);
}

static void record(BakerWatch* watch, BkrFetched fetched) {
  if (is_transient(fetched.error)) {
    baker_error_release(fetched.error);
    watch->stale_again = true;
    return;
  }
  watch->index = fetched.index;
  bkr_note_link(watch, &fetched);
  if (fetched.shader) bkr_replace_shader(&watch->latest.shader, fetched.shader);
  bkr_replace_error(&watch->latest.error, fetched.error);
  if (!watch->has_ended) bkr_list_append_once(&watch->watcher->pending, &watch->in_pending);
}

/// Called with the lock held. It releases the lock during the request.
static void refresh(const BkrConnection* connection, BakerWatch* watch) {
  bkr_list_remove(&watch->in_stale);
  if (watch->index_may_have_moved) watch->index = BKR_NO_INDEX;
  watch->index_may_have_moved = watch->stale_again = false;
  watch->being_fetched = true;
  const BakerShader* newest = watch->held ? watch->held : watch->latest.shader;
  const char* tag = newest ? newest->tag : NULL;

  bkr_unlock(connection->watcher->monitor);
  const BkrFetched fetched = bkr_fetch(&connection->address, connection->watcher->search->backend,
                                       watch->target, tag, (BkrLimit){BKR_NEVER, connection->stop});
  if (is_transient(fetched.error)) bkr_sleep(BKR_MAX_RETRY_MS, connection->stop);
  bkr_lock(connection->watcher->monitor);

  record(watch, fetched);
  watch->being_fetched = false;
  if (watch->has_ended) {
    bkr_free_watch(watch);
  } else if (watch->stale_again) {
    bkr_mark_stale(watch);
  }
  bkr_notify_all(connection->watcher->monitor);
}

void bkr_run_fetcher(void* argument) {
  const BkrConnection* connection = argument;
  BkrWatcher* watcher = connection->watcher;
  bkr_lock(watcher->monitor);
  while (!connection->is_over) {
    if (watcher->stale.next->watch) {
      refresh(connection, watcher->stale.next->watch);
    } else {
      bkr_await(watcher->monitor, BKR_NEVER);
    }
  }
  bkr_unlock(watcher->monitor);
}
