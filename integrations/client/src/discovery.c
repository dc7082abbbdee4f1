// Finds the daemon. Its address file is read anew each time, since a restart changes the port and the token.
#include "internal.h"

/// A dead daemon's port may have gone to a program that never answers.
enum { PROBE_MS = 2000 };

static const char* first_set(const char* option, const char* fallback) {
  if (option && *option) return option;
  return fallback ? fallback : "";
}

const BakerError* bkr_search_init(BkrSearch* search, const BakerOptions* options) {
  search->folder = bkr_address_folder();
  search->backend = bkr_duplicate(first_set(options->backend, ""));
  if (!search->backend) return bkr_out_of_memory();
  const char* url = first_set(options->url, getenv("BAKER_URL"));
  if (*url) {
    const BakerError* error = bkr_set_url(&search->given, url);
    return error ? error : bkr_set_token(&search->given, first_set(options->token, getenv("BAKER_TOKEN")));
  }
  if (!search->folder) {
    return BKR_ERROR(BAKER_ERROR_ARGUMENT,
                     "a daemon cannot be looked for here; set BAKER_URL and BAKER_TOKEN");
  }
  const char* manifest = first_set(options->manifest, "baker.yaml");
  search->manifest = bkr_manifest_identity(manifest);
  if (!search->manifest) return BKR_ERROR(BAKER_ERROR_ARGUMENT, "there is no manifest ", manifest);
  search->profile = bkr_duplicate(first_set(options->profile, ""));
  return search->profile ? NULL : bkr_out_of_memory();
}

void bkr_search_free(BkrSearch* search) {
  free(search->folder);
  free(search->manifest);
  free(search->profile);
  free(search->backend);
}

typedef struct Scan {
  const BkrSearch* search;
  BkrLimit limit;
  BkrAddress* best;            ///< Has no URL until a file matches.
  const BakerError* unusable;  ///< Why a file that matched was passed over.
} Scan;

static bool member_is(BkrText file, const char* name, const char* wanted) {
  char* value = bkr_json_string(bkr_json_member(file, name));
  const bool is_wanted = value && strcmp(value, wanted) == 0;
  free(value);
  return is_wanted;
}

static bool matches(const BkrSearch* search, BkrText file) {
  if (bkr_json_number(bkr_json_member(file, "version")) != 1) return false;
  if (!search->manifest) return member_is(file, "url", search->given.url);
  char* manifest = bkr_json_string(bkr_json_member(file, "manifest"));
  const bool is_same = manifest && bkr_is_same_manifest(manifest, search->manifest);
  free(manifest);
  return is_same && member_is(file, "profile", search->profile);
}

static const BakerError* read_address(BkrText file, BkrAddress* address) {
  char* url = bkr_json_string(bkr_json_member(file, "url"));
  char* token = bkr_json_string(bkr_json_member(file, "token"));
  const BakerError* error = url && token ? bkr_set_url(address, url) : bkr_out_of_memory();
  if (!error) error = bkr_set_token(address, token);
  free(url);
  free(token);
  return error;
}

static bool is_alive(const BkrAddress* address, BkrLimit limit) {
  const uint64_t soon = bkr_now() + PROBE_MS;
  if (soon < limit.deadline) limit.deadline = soon;
  BkrAnswer answer;
  const BakerError* error = bkr_http_open(&answer, address, "/v1/status", "", NULL, limit);
  const bool alive = !error && answer.status == 200 &&
                     bkr_equals(bkr_http_header(&answer, "content-type"), "application/json");
  baker_error_release(error);
  bkr_http_close(&answer);
  return alive;
}

// A daemon that was killed leaves its file behind. An address is probed only when there is another to turn
// to, so the usual case costs no request.
static bool consider(void* context, const char* data, size_t size) {
  Scan* scan = context;
  const BkrText file = {data, size};
  if (!matches(scan->search, file)) return true;
  BkrAddress address;
  const BakerError* error = read_address(file, &address);
  if (error) {
    baker_error_release(scan->unusable);
    scan->unusable = error;
    return true;
  }
  if (*scan->best->url && is_alive(scan->best, scan->limit)) return false;
  *scan->best = address;
  return true;
}

const BakerError* bkr_find_daemon(const BkrSearch* search, BkrLimit limit, BkrAddress* address) {
  if (*search->given.token) {
    *address = search->given;
    return NULL;
  }
  address->url[0] = '\0';
  Scan scan = {search, limit, address, NULL};
  if (search->folder) bkr_read_json_files(search->folder, consider, &scan);
  if (*address->url) {
    baker_error_release(scan.unusable);
    return NULL;
  }
  if (scan.unusable) return scan.unusable;
  if (!search->manifest) {
    return BKR_ERROR(BAKER_ERROR_NO_DAEMON, "no daemon of yours is at ", search->given.url,
                     ", and BAKER_TOKEN is not set");
  }
  return BKR_ERROR(BAKER_ERROR_NO_DAEMON, "no daemon serves ", search->manifest,
                   *search->profile ? " with the profile " : "", search->profile,
                   "; start one with `baker serve`");
}
