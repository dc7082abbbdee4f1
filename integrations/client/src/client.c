// The entry points that take a client: they check what the caller gives, and hand on.
#include "internal.h"

struct BakerClient {
  BkrSearch search;
  BkrWatcher* watcher;
  BkrSocket stop;  ///< Of the calls that block.
};

/// Copies a struct that starts with its size, to one that starts as zeros. One from the first header ends at
/// `first_size`. One from a newer header is taken if it uses no newer field.
static const BakerError* copy_sized(void* copy, size_t first_size, size_t known_size, const void* given,
                                    const char* type) {
  size_t size = 0;
  memcpy(&size, given, sizeof size);
  if (size < known_size && size != first_size)
    return BKR_ERROR(BAKER_ERROR_ARGUMENT, "`size` must be sizeof(", type, ")");
  for (size_t at = known_size; at < size; ++at) {
    if (((const char*)given)[at] == 0) continue;
    return BKR_ERROR(BAKER_ERROR_ARGUMENT, type, " has a field that this version of the client lacks");
  }
  memcpy(copy, given, size < known_size ? size : known_size);
  return NULL;
}

static uint64_t deadline_after(uint32_t timeout_ms) {
  return timeout_ms == BAKER_NO_TIMEOUT ? BKR_NEVER : bkr_now() + timeout_ms;
}

static const BakerError* set_up(BakerClient* client, const BakerOptions* given) {
  client->stop = bkr_stop_create();
  if (client->stop == BKR_NO_SOCKET)
    return BKR_ERROR(BAKER_ERROR_SYSTEM, "the system has no socket to spare");
  BakerOptions options = {0};
  const BakerError* error =
      given ? copy_sized(&options, offsetof(BakerOptions, backend), sizeof options, given, "BakerOptions")
            : NULL;
  if (!error) error = bkr_search_init(&client->search, &options);
  if (error) return error;
  client->watcher = bkr_watcher_create(&client->search);
  return client->watcher ? NULL : bkr_out_of_memory();
}

BakerClient* baker_client_create(const BakerOptions* options, const BakerError** error) {
  BakerClient* client = calloc(1, sizeof *client);
  if (!client || !bkr_network_start()) {
    bkr_return_error(
        client ? BKR_ERROR(BAKER_ERROR_SYSTEM, "the system has no sockets") : bkr_out_of_memory(), error);
    free(client);
    return NULL;
  }
  if (bkr_return_error(set_up(client, options), error)) return client;
  baker_client_destroy(client);
  return NULL;
}

void baker_client_destroy(BakerClient* client) {
  if (!client) return;
  if (client->watcher) bkr_watcher_destroy(client->watcher);
  bkr_search_free(&client->search);
  if (client->stop != BKR_NO_SOCKET) bkr_close(client->stop);
  bkr_network_end();
  free(client);
}

/// Writes `name?AXIS=value&...`.
static const BakerError* encode_target(const BakerClient* client, const BakerRequest* given,
                                       BkrBuffer* target) {
  if (!client || !given) return BKR_ERROR(BAKER_ERROR_ARGUMENT, "there is no client, or no request");
  BakerRequest request = {0};
  const BakerError* error = copy_sized(&request, sizeof request, sizeof request, given, "BakerRequest");
  if (error) return error;
  if (!request.shader || !*request.shader) return BKR_ERROR(BAKER_ERROR_ARGUMENT, "the shader has no name");
  bkr_append_percent_encoded(target, request.shader);
  for (size_t at = 0; at < request.axis_count; ++at) {
    if (!request.axes || !request.axes[at].name || !request.axes[at].value) {
      return BKR_ERROR(BAKER_ERROR_ARGUMENT, "an axis of ", request.shader, " lacks its name or its value");
    }
    bkr_append(target, bkr_text(at == 0 ? "?" : "&"));
    bkr_append_percent_encoded(target, request.axes[at].name);
    bkr_append(target, bkr_text("="));
    bkr_append_percent_encoded(target, request.axes[at].value);
  }
  return target->failed ? bkr_out_of_memory() : NULL;
}

const BakerShader* baker_fetch(BakerClient* client, const BakerRequest* request, uint32_t timeout_ms,
                               const BakerError** error) {
  const BkrLimit limit = {deadline_after(timeout_ms), client ? client->stop : BKR_NO_SOCKET};
  BkrBuffer target = {0};
  BkrAddress address;
  BkrFetched fetched = {.error = encode_target(client, request, &target)};
  if (!fetched.error) fetched.error = bkr_find_daemon(&client->search, limit, &address);
  if (!fetched.error) fetched = bkr_fetch(&address, client->search.backend, target.data, NULL, limit);
  free(target.data);
  bkr_return_error(fetched.error, error);
  return fetched.shader;
}

const BakerCheck* baker_check(BakerClient* client, uint32_t timeout_ms, const BakerError** error) {
  const BakerCheck* check = NULL;
  const BkrLimit limit = {deadline_after(timeout_ms), client ? client->stop : BKR_NO_SOCKET};
  BkrAddress address;
  const BakerError* failure = client ? bkr_find_daemon(&client->search, limit, &address)
                                     : BKR_ERROR(BAKER_ERROR_ARGUMENT, "there is no client");
  bkr_return_error(failure ? failure : bkr_check(&address, limit, &check), error);
  return check;
}

void baker_client_interrupt(BakerClient* client) {
  if (client) bkr_stop_raise(client->stop);
}

BakerWatch* baker_watch(BakerClient* client, const BakerRequest* request, const BakerShader* current,
                        void* user_data, const BakerError** error) {
  BkrBuffer target = {0};
  BakerWatch* watch = NULL;
  const BakerError* failure = encode_target(client, request, &target);
  if (!failure) {
    failure = bkr_watcher_add(client->watcher, request->shader, target.data, current, user_data, &watch);
  }
  free(target.data);
  bkr_return_error(failure, error);
  return watch;
}

const BakerEvent* baker_poll(BakerClient* client) { return baker_wait(client, 0); }

const BakerEvent* baker_wait(BakerClient* client, uint32_t timeout_ms) {
  return client ? bkr_watcher_next(client->watcher, deadline_after(timeout_ms)) : NULL;
}
