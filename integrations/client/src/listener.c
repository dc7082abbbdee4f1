#include "listener.h"

#include "fetcher.h"

enum {
  MIN_RETRY_MS = 50,
  CONNECT_MS = 10000,
  SILENCE_MS = 45000,  // The daemon writes at least every 15 seconds.
};

static void mark_all_stale(BkrWatcher* watcher) {
  for (const BkrListNode* node = watcher->all.next; node->watch; node = node->next) {
    node->watch->index_may_have_moved = true;
    node->watch->knows_link_set = false;
    bkr_mark_stale(node->watch);
  }
}

static const BakerError* on_permutation(BkrWatcher* watcher, BkrText data) {
  // The name of a backend has no character that JSON escapes.
  const BkrText backend = bkr_json_member(data, "backend");
  const char* own_backend = watcher->search->backend;
  if (*own_backend && backend.size >= 2 &&
      !bkr_equals((BkrText){backend.data + 1, backend.size - 2}, own_backend))
    return NULL;
  const uint64_t index = bkr_json_number(bkr_json_member(data, "index"));
  char* name = bkr_json_string(bkr_json_member(data, "shader"));
  if (!name) return bkr_out_of_memory();
  bool concerns_a_watch = false;
  bkr_lock(watcher->monitor);
  for (const BkrListNode* node = watcher->all.next; node->watch; node = node->next) {
    BakerWatch* watch = node->watch;
    // An event can overtake the answer that tells a watch its index, and not every error has one.
    const bool may_be_meant = watch->index == BKR_NO_INDEX || watch->index == index;
    if (!may_be_meant || strcmp(watch->name, name) != 0) continue;
    bkr_mark_stale(watch);
    concerns_a_watch = true;
  }
  if (concerns_a_watch) bkr_notify_all(watcher->monitor);
  bkr_unlock(watcher->monitor);
  free(name);
  return NULL;
}

static void on_progress(BkrWatcher* watcher, BkrText data) {
  BkrProgress progress = {.done = bkr_json_number(bkr_json_member(data, "done")),
                          .total = bkr_json_number(bkr_json_member(data, "total"))};
  const BkrText state = bkr_json_member(data, "state");
  if (state.size < sizeof progress.state) bkr_json_decode(state, progress.state);
  bkr_lock(watcher->monitor);
  watcher->progress = progress;
  watcher->has_pending_progress = true;
  bkr_unlock_and_notify(watcher);
}

static void on_manifest(BkrWatcher* watcher, BkrText data) {
  const bool is_broken = bkr_equals(bkr_json_member(data, "valid"), "false");
  const BakerError* error =
      is_broken ? bkr_error_from_json(BAKER_ERROR_COMPILE, data, "the manifest has errors") : NULL;
  bkr_lock(watcher->monitor);
  bkr_replace_error(&watcher->manifest_error, error);
  watcher->has_pending_manifest = true;
  mark_all_stale(watcher);
  bkr_unlock_and_notify(watcher);
}

static const BakerError* on_event(BkrWatcher* watcher, BkrText name, BkrText data) {
  if (bkr_equals(name, "changed") || bkr_equals(name, "failed") || bkr_equals(name, "recovered")) {
    return on_permutation(watcher, data);
  }
  if (bkr_equals(name, "progress")) on_progress(watcher, data);
  if (bkr_equals(name, "manifest")) on_manifest(watcher, data);
  if (bkr_equals(name, "reset")) {
    bkr_lock(watcher->monitor);
    mark_all_stale(watcher);
    bkr_unlock_and_notify(watcher);
  }
  return NULL;
}

/// Handles the events that are whole, and leaves the rest. The daemon puts an event's data on one line.
static const BakerError* take_events(BkrWatcher* watcher, BkrBuffer* received) {
  const BakerError* error = NULL;
  BkrText name = bkr_text(""), data = name;
  size_t taken = 0;
  for (BkrText rest = bkr_view(received), line; !error && bkr_take_line(&rest, &line);) {
    if (line.size == 0) {
      error = on_event(watcher, name, data);
      name = data = line;
      taken = received->size - rest.size;
    } else if (bkr_take_prefix(&line, "event:")) {
      name = bkr_trim(line);
    } else if (bkr_take_prefix(&line, "data:")) {
      data = line;
    }
  }
  bkr_drop_front(received, taken);
  return error;
}

static const BakerError* open_stream(BkrAnswer* stream, const BkrAddress* address, BkrLimit limit) {
  const BakerError* error = bkr_http_open(stream, address, "/v1/events", "", NULL, limit);
  if (error) return error;
  if (stream->status != 200) return bkr_http_status_error(stream, limit);
  BkrText type = bkr_http_header(stream, "content-type");
  if (!bkr_take_prefix(&type, "text/event-stream"))
    return bkr_http_protocol_error(stream, "is no event stream");
  // Once the first event is here, no later one can be missed, so fetching may begin.
  return stream->body.size > 0 ? NULL : bkr_http_read_some(stream, limit);
}

static const BakerError* begin_connection(BkrConnection* connection) {
  BkrWatcher* watcher = connection->watcher;
  connection->stop = bkr_stop_create();
  if (connection->stop == BKR_NO_SOCKET) return BKR_ERROR(BAKER_ERROR_SYSTEM, "cannot open a socket");
  bkr_lock(watcher->monitor);
  watcher->connection = ++watcher->connection_count;
  mark_all_stale(watcher);
  bkr_unlock_and_notify(watcher);
  for (int at = 0; at < BKR_FETCHER_COUNT; ++at)
    connection->fetchers[at] = bkr_thread_start(bkr_run_fetcher, connection);
  return connection->fetchers[0] ? NULL : BKR_ERROR(BAKER_ERROR_SYSTEM, "cannot start a thread");
}

static void end_connection(BkrConnection* connection, const BakerError* reason) {
  BkrWatcher* watcher = connection->watcher;
  bkr_lock(watcher->monitor);
  connection->is_over = true;
  watcher->connection = 0;
  watcher->has_pending_progress = false;
  bkr_replace_error(&watcher->outage, reason);
  bkr_unlock_and_notify(watcher);
  if (connection->stop != BKR_NO_SOCKET) bkr_stop_raise(connection->stop);
  for (int at = 0; at < BKR_FETCHER_COUNT; ++at) bkr_thread_join(connection->fetchers[at]);
  bkr_close(connection->stop);
}

/// Returns when the connection is lost, or could not be made.
static void listen_once(BkrWatcher* watcher) {
  BkrConnection connection = {.watcher = watcher, .stop = BKR_NO_SOCKET};
  BkrAnswer stream = {.socket = BKR_NO_SOCKET};
  const BkrLimit limit = {bkr_now() + CONNECT_MS, watcher->stop};
  const BakerError* error = bkr_find_daemon(watcher->search, limit, &connection.address);
  if (!error) error = open_stream(&stream, &connection.address, limit);
  if (!error) error = begin_connection(&connection);
  while (!error) {
    error = take_events(watcher, &stream.body);
    if (!error) error = bkr_http_read_some(&stream, (BkrLimit){bkr_now() + SILENCE_MS, watcher->stop});
  }
  bkr_http_close(&stream);
  end_connection(&connection, error);
}

void bkr_run_listener(void* argument) {
  BkrWatcher* watcher = argument;
  uint32_t pause = MIN_RETRY_MS;
  do {
    const uint64_t start = bkr_now();
    listen_once(watcher);
    pause = bkr_now() - start > BKR_MAX_RETRY_MS ? MIN_RETRY_MS : 2 * pause;
    if (pause > BKR_MAX_RETRY_MS) pause = BKR_MAX_RETRY_MS;
  } while (bkr_sleep(pause, watcher->stop));
}
