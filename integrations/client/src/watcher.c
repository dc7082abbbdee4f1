// The caller's side of watching: starts and ends watches, and reports what has changed since the last poll.
#include "link_sets.h"
#include "listener.h"
#include "watch.h"

static bool report_connection(BkrWatcher* watcher, BakerEvent* event) {
  const bool was_lost =
      watcher->reported_connection != 0 && watcher->reported_connection != watcher->connection;
  const bool has_new_reason =
      watcher->connection == 0 && watcher->outage && watcher->outage->kind != watcher->reported_outage_kind;
  if (was_lost || has_new_reason) {
    *event = (BakerEvent){.kind = BAKER_EVENT_DISCONNECTED, .error = baker_error_retain(watcher->outage)};
    watcher->reported_connection = 0;
    watcher->reported_outage_kind = watcher->outage->kind;
    return true;
  }
  if (watcher->reported_connection == watcher->connection) return false;
  *event = (BakerEvent){.kind = BAKER_EVENT_CONNECTED};
  watcher->reported_connection = watcher->connection;
  watcher->reported_outage_kind = (BakerErrorKind)0;
  return true;
}

static bool report_watch(BakerWatch* watch, BakerEvent* event) {
  const BkrOutcome* latest = &watch->latest;
  BkrOutcome* reported = &watch->reported;
  if (reported->error && !latest->error) {
    event->kind = BAKER_EVENT_RECOVERED;
    bkr_replace_error(&reported->error, NULL);
  } else if (bkr_has_unreported_shader(watch)) {
    event->kind = BAKER_EVENT_CHANGED;
    event->more_stages_follow = bkr_has_unreported_partner(watch);
    event->layout_changed =
        !reported->shader || strcmp(reported->shader->layout, latest->shader->layout) != 0;
    bkr_replace_shader(&reported->shader, baker_shader_retain(latest->shader));
  } else if (!bkr_same_error(reported->error, latest->error)) {
    event->kind = BAKER_EVENT_FAILED;
    event->error = baker_error_retain(latest->error);
    bkr_replace_error(&reported->error, baker_error_retain(latest->error));
  } else {
    return false;
  }
  // A copy, since the caller may end the watch and go on reading the event.
  BkrBuffer* name = &watch->watcher->event_name;
  name->size = 0;
  name->failed = false;
  bkr_append(name, bkr_text(watch->name));
  event->name = name->failed ? "" : name->data;
  event->watch = watch;
  event->user_data = watch->user_data;
  event->shader = baker_shader_retain(reported->shader);
  return true;
}

static bool report_next(BkrWatcher* watcher, BakerEvent* event) {
  if (report_connection(watcher, event)) return true;
  if (watcher->has_pending_manifest) {
    watcher->has_pending_manifest = false;
    *event = (BakerEvent){.kind = BAKER_EVENT_MANIFEST, .error = baker_error_retain(watcher->manifest_error)};
    return true;
  }
  bkr_release_settled_link_sets(watcher);
  for (BkrListNode* pending = &watcher->pending; pending->next->watch; bkr_list_remove(pending->next)) {
    if (report_watch(pending->next->watch, event)) return true;
  }
  if (!watcher->has_pending_progress) return false;
  watcher->has_pending_progress = false;
  watcher->event_progress = watcher->progress;
  const BkrProgress* progress = &watcher->event_progress;
  *event = (BakerEvent){.kind = BAKER_EVENT_PROGRESS,
                        .state = progress->state,
                        .done = progress->done,
                        .total = progress->total};
  return true;
}

static void clear_event(BakerEvent* event) {
  baker_shader_release(event->shader);
  baker_error_release(event->error);
  memset(event, 0, sizeof *event);
}

const BakerEvent* bkr_watcher_next(BkrWatcher* watcher, uint64_t deadline) {
  clear_event(&watcher->event);
  bkr_lock(watcher->monitor);
  while (!report_next(watcher, &watcher->event) && bkr_now() < deadline)
    bkr_await(watcher->monitor, deadline);
  bkr_unlock(watcher->monitor);
  return watcher->event.kind != 0 ? &watcher->event : NULL;
}

static bool start_listener(BkrWatcher* watcher) {
  if (watcher->stop == BKR_NO_SOCKET) watcher->stop = bkr_stop_create();
  if (watcher->stop == BKR_NO_SOCKET) return false;
  if (!watcher->listener) watcher->listener = bkr_thread_start(bkr_run_listener, watcher);
  return watcher->listener != NULL;
}

const BakerError* bkr_watcher_add(BkrWatcher* watcher, const char* name, const char* target,
                                  const BakerShader* current, void* user_data, BakerWatch** added) {
  BakerWatch* watch = malloc(sizeof *watch);
  if (!watch) return bkr_out_of_memory();
  *watch = (BakerWatch){.watcher = watcher,
                        .name = bkr_duplicate(name),
                        .target = bkr_duplicate(target),
                        .user_data = user_data,
                        .index = BKR_NO_INDEX,
                        .latest = {.shader = baker_shader_retain(current)},
                        .reported = {.shader = baker_shader_retain(current)}};
  bkr_list_init(&watch->in_all, watch);
  bkr_list_init(&watch->in_stale, watch);
  bkr_list_init(&watch->in_pending, watch);

  bkr_lock(watcher->monitor);
  const bool started = watch->name && watch->target && start_listener(watcher);
  if (started) {
    bkr_list_append_once(&watcher->all, &watch->in_all);
    bkr_mark_stale(watch);
    *added = watch;
  }
  bkr_unlock_and_notify(watcher);
  if (started) return NULL;
  bkr_free_watch(watch);
  return BKR_ERROR(BAKER_ERROR_SYSTEM, "there is no memory, socket or thread for a watch");
}

void baker_unwatch(BakerWatch* watch) {
  if (!watch) return;
  BkrMonitor* monitor = watch->watcher->monitor;
  bkr_lock(monitor);
  bkr_list_remove(&watch->in_all);
  bkr_list_remove(&watch->in_stale);
  bkr_list_remove(&watch->in_pending);
  watch->has_ended = watch->watcher->may_release_held = true;
  if (!watch->being_fetched) bkr_free_watch(watch);
  bkr_unlock(monitor);
}

const BakerShader* baker_watch_shader(const BakerWatch* watch) {
  if (!watch) return NULL;
  bkr_lock(watch->watcher->monitor);
  const BakerShader* shader =
      baker_shader_retain(watch->link_set != 0 ? watch->latest.shader : watch->reported.shader);
  bkr_unlock(watch->watcher->monitor);
  return shader;
}

BkrWatcher* bkr_watcher_create(const BkrSearch* search) {
  BkrWatcher* watcher = malloc(sizeof *watcher);
  if (!watcher) return NULL;
  *watcher = (BkrWatcher){.search = search, .monitor = bkr_monitor_create(), .stop = BKR_NO_SOCKET};
  bkr_list_init(&watcher->all, NULL);
  bkr_list_init(&watcher->stale, NULL);
  bkr_list_init(&watcher->pending, NULL);
  if (watcher->monitor) return watcher;
  free(watcher);
  return NULL;
}

void bkr_watcher_destroy(BkrWatcher* watcher) {
  if (watcher->listener) bkr_stop_raise(watcher->stop);
  bkr_thread_join(watcher->listener);
  bkr_close(watcher->stop);
  while (watcher->all.next->watch) baker_unwatch(watcher->all.next->watch);
  clear_event(&watcher->event);
  baker_error_release(watcher->outage);
  baker_error_release(watcher->manifest_error);
  bkr_monitor_destroy(watcher->monitor);
  free(watcher->event_name.data);
  free(watcher);
}
