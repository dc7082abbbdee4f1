// What the client's files share. A function that returns an error returns NULL when all went well; the caller
// owns the error.
#ifndef BKR_INTERNAL_H
#define BKR_INTERNAL_H

#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS  // MSVC objects to getenv.
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../include/baker/client.h"
#include "os.h"

// text.c

/// A view. One that is absent is empty.
typedef struct BkrText {
  const char* data;
  size_t size;
} BkrText;

BkrText bkr_text(const char* string);
BkrText bkr_skip(BkrText text, size_t count);
BkrText bkr_trim(BkrText text);
bool bkr_equals(BkrText text, const char* string);
/// Ignores the case of ASCII letters. `prefix` has none in upper case.
bool bkr_take_prefix(BkrText* text, const char* prefix);
/// Takes a line off the front, if it is whole. `line` lacks the LF or CRLF.
bool bkr_take_line(BkrText* text, BkrText* line);
bool bkr_parse_number(BkrText digits, uint64_t* number);
/// Whether it can go into a request's header as it is.
bool bkr_fits_header(BkrText text);
/// NULL for NULL, or without memory.
char* bkr_duplicate(const char* string);

/// Starts as zeros. After an allocation has failed it takes nothing more, so one test at the end is enough.
typedef struct BkrBuffer {
  char* data;  ///< Has a NUL after `size` bytes. Free it.
  size_t size;
  size_t capacity;
  bool failed;
} BkrBuffer;

BkrText bkr_view(const BkrBuffer* buffer);
void bkr_append(BkrBuffer* buffer, BkrText text);
void bkr_append_percent_encoded(BkrBuffer* buffer, const char* string);
void bkr_drop_front(BkrBuffer* buffer, size_t count);

// json.c. A value is its own text. One that is absent or damaged is empty.

BkrText bkr_json_member(BkrText object, const char* name);
/// Takes the next element off what is left of an array.
bool bkr_json_next(BkrText* array, BkrText* element);
/// 0 for anything but a whole number.
uint64_t bkr_json_number(BkrText value);
/// Writes at most `value.size + 1` bytes, the last one a NUL, and returns their end. "" for other values.
char* bkr_json_decode(BkrText value, char* out);
/// The same in new memory, or NULL.
char* bkr_json_string(BkrText value);

// objects.c

/// Memory for a shader or an error, with one reference. NULL without memory.
void* bkr_allocate_object(size_t size);
/// Gives the error to a caller who wants it. Returns whether there is none.
bool bkr_return_error(const BakerError* error, const BakerError** out);
/// The message is the strings joined, up to a NULL.
const BakerError* bkr_join_error(BakerErrorKind kind, const char* const* parts);
#define BKR_ERROR(kind, ...) bkr_join_error(kind, (const char* const[]){__VA_ARGS__, NULL})
const BakerError* bkr_out_of_memory(void);
/// From `error` and `diagnostics` of a JSON object. Without the first, it says `fallback`.
const BakerError* bkr_error_from_json(BakerErrorKind kind, BkrText object, const char* fallback);
bool bkr_same_error(const BakerError* a, const BakerError* b);
/// Tells DXIL from SPIR-V, where nothing names the format.
const char* bkr_binary_format(BkrText code);
/// Links the artifacts, of which there is at least one, and sets all of the shader but its tag and layout.
void bkr_shader_init(BakerShader* shader, BakerArtifact* artifacts, size_t count);
/// Copies all that it is given. NULL without memory.
const BakerShader* bkr_shader_create(BkrText format, BkrText code, BkrText reflection, BkrText tag,
                                     BkrText layout);

// http.c

typedef struct BkrAddress {
  char url[320];  ///< "http://" and the value of `Host`.
  char host[256];
  char port[6];
  char token[4096];
} BkrAddress;

const BakerError* bkr_set_url(BkrAddress* address, const char* url);
const BakerError* bkr_set_token(BkrAddress* address, const char* token);

typedef struct BkrAnswer {
  const BkrAddress* address;
  BkrSocket socket;
  int status;
  BkrBuffer head;
  BkrBuffer body;
} BkrAnswer;

/// Sends a GET for `route` and `rest` joined, and reads the head of the answer. `tag` is for If-None-Match,
/// or NULL. Close the answer even after an error.
const BakerError* bkr_http_open(BkrAnswer* answer, const BkrAddress* address, const char* route,
                                const char* rest, const char* tag, BkrLimit limit);
/// Adds at least one byte to the body.
const BakerError* bkr_http_read_some(BkrAnswer* answer, BkrLimit limit);
const BakerError* bkr_http_read_body(BkrAnswer* answer, BkrLimit limit);
/// `name` is in lower case.
BkrText bkr_http_header(const BkrAnswer* answer, const char* name);
/// Reads the body of an answer with an unwanted status, and returns what it means.
const BakerError* bkr_http_status_error(BkrAnswer* answer, BkrLimit limit);
const BakerError* bkr_http_protocol_error(const BkrAnswer* answer, const char* what);
void bkr_http_close(BkrAnswer* answer);

// discovery.c

/// Where to look for the daemon. It does not change, so all threads read it.
typedef struct BkrSearch {
  BkrAddress given;  ///< Its URL and token may each be empty.
  char* folder;      ///< Of address files, or NULL.
  char* manifest;    ///< The real path. These two are NULL when a URL is given.
  char* profile;
  char* backend;  ///< What to ask the daemon for. Empty for its default.
} BkrSearch;

/// `search` starts as zeros. Free it even after an error.
const BakerError* bkr_search_init(BkrSearch* search, const BakerOptions* options);
void bkr_search_free(BkrSearch* search);
const BakerError* bkr_find_daemon(const BkrSearch* search, BkrLimit limit, BkrAddress* address);

// fetch.c

#define BKR_NO_INDEX UINT64_MAX

/// Has a shader, or an error, or neither when the permutation still has the tag that was given.
typedef struct BkrFetched {
  const BakerShader* shader;
  const BakerError* error;
  uint64_t index;     ///< By which events name the permutation.
  uint64_t link_set;  ///< 0 unless it is a stage of a linked pipeline.
  uint64_t link_version;
} BkrFetched;

/// Asks the daemon for one permutation. `target` is the shader's name and query, percent-encoded. An empty
/// `backend` means the default one. `tag` is the ETag of the shader that the caller already has, or NULL.
BkrFetched bkr_fetch(const BkrAddress* address, const char* backend, const char* target, const char* tag,
                     BkrLimit limit);

// check.c

const BakerError* bkr_check(const BkrAddress* address, BkrLimit limit, const BakerCheck** check);

// watcher.c

typedef struct BkrWatcher BkrWatcher;

BkrWatcher* bkr_watcher_create(const BkrSearch* search);
void bkr_watcher_destroy(BkrWatcher* watcher);
const BakerError* bkr_watcher_add(BkrWatcher* watcher, const char* name, const char* target,
                                  const BakerShader* current, void* user_data, BakerWatch** added);
const BakerEvent* bkr_watcher_next(BkrWatcher* watcher, uint64_t deadline);

#endif
