// Gets a binary and its reflection. They are two requests, and a save can come between them, so their tags
// must agree.
#include "internal.h"

enum { MAX_ATTEMPTS = 10, SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_SIZE = 20 };

static const BakerError* read_content(BkrAnswer* answer, BkrLimit limit) {
  if (answer->status != 200) return bkr_http_status_error(answer, limit);
  const BkrText tag = bkr_http_header(answer, "etag");
  if (tag.size == 0 || !bkr_fits_header(tag) || bkr_http_header(answer, "baker-layout").size == 0) {
    return bkr_http_protocol_error(answer, "lacks the daemon's headers");
  }
  return bkr_http_read_body(answer, limit);
}

static BkrText format_of(const BkrAnswer* code) {
  const BkrText named = bkr_http_header(code, "baker-format");
  return named.size != 0 ? named : bkr_text(bkr_binary_format(bkr_view(&code->body)));
}

/// A driver may crash on a malformed binary. Other formats are passed on as they are.
static bool is_well_formed(BkrText format, BkrText code) {
  const bool is_spirv = bkr_equals(format, BAKER_FORMAT_SPIRV);
  if (!is_spirv && !bkr_equals(format, BAKER_FORMAT_DXIL)) return true;
  const uint32_t magic = SPIRV_MAGIC;
  return code.size >= SPIRV_HEADER_SIZE && code.size % 4 == 0 &&
         memcmp(code.data, is_spirv ? (const void*)&magic : "DXBC", sizeof magic) == 0;
}

/// `route` is "shaders/" or "reflection/". Close the answer even after an error.
static const BakerError* open_part(BkrAnswer* answer, const BkrAddress* address, const char* backend,
                                   const char* route, const char* target, const char* tag, BkrLimit limit) {
  BkrBuffer path = {0};
  bkr_append(&path, bkr_text(*backend ? "/v1/backends/" : "/v1"));
  bkr_append_percent_encoded(&path, backend);
  bkr_append(&path, bkr_text("/"));
  bkr_append(&path, bkr_text(route));
  *answer = (BkrAnswer){.address = address, .socket = BKR_NO_SOCKET};
  const BakerError* error =
      path.failed ? bkr_out_of_memory() : bkr_http_open(answer, address, path.data, target, tag, limit);
  free(path.data);
  return error;
}

/// Sets neither a shader nor an error if the reflection is of another binary.
static void add_reflection(const BkrAnswer* binary, const char* backend, const char* target, BkrLimit limit,
                           BkrFetched* fetched) {
  BkrAnswer reflection;
  fetched->error = open_part(&reflection, binary->address, backend, "reflection/", target, NULL, limit);
  if (!fetched->error) fetched->error = read_content(&reflection, limit);
  const BkrText tag = bkr_http_header(binary, "etag"), other = bkr_http_header(&reflection, "etag");
  if (!fetched->error && tag.size == other.size && memcmp(tag.data, other.data, tag.size) == 0) {
    fetched->shader =
        bkr_shader_create(format_of(binary), bkr_view(&binary->body), bkr_view(&reflection.body), tag,
                          bkr_http_header(binary, "baker-layout"));
    if (!fetched->shader) fetched->error = bkr_out_of_memory();
  }
  bkr_http_close(&reflection);
}

BkrFetched bkr_fetch(const BkrAddress* address, const char* backend, const char* target, const char* tag,
                     BkrLimit limit) {
  for (int attempt = 0; attempt < MAX_ATTEMPTS; ++attempt) {
    BkrFetched fetched = {.index = BKR_NO_INDEX};
    BkrAnswer binary;
    fetched.error = open_part(&binary, address, backend, "shaders/", target, tag, limit);
    bkr_parse_number(bkr_http_header(&binary, "baker-index"), &fetched.index);
    bkr_parse_number(bkr_http_header(&binary, "baker-link-set"), &fetched.link_set);
    bkr_parse_number(bkr_http_header(&binary, "baker-link-version"), &fetched.link_version);
    const bool unchanged = tag && binary.status == 304;
    if (!fetched.error && !unchanged) {
      fetched.error = read_content(&binary, limit);
      if (!fetched.error && !is_well_formed(format_of(&binary), bkr_view(&binary.body))) {
        fetched.error = bkr_http_protocol_error(&binary, "is not SPIR-V");
      }
      if (!fetched.error) add_reflection(&binary, backend, target, limit, &fetched);
    }
    bkr_http_close(&binary);
    if (unchanged || fetched.shader || fetched.error) return fetched;
  }
  return (BkrFetched){
      .error = BKR_ERROR(BAKER_ERROR_TIMEOUT, "the shader changes faster than it can be fetched"),
      .index = BKR_NO_INDEX};
}
