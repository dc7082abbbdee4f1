// Shader Baker's client: fetches shaders from `baker serve`, and hands over new ones as they are saved.
//
// What you pass in is copied. Structs that you fill in start with their size, and 0 in a field means its
// default. Structs that the library hands out are read through a pointer. So both kinds can gain fields at
// their end, and an enum can gain values: ignore an event that you do not know.
#ifndef BAKER_CLIENT_H
#define BAKER_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Define it to export the functions from a shared library, or to import them.
#ifndef BAKER_CLIENT_API
#define BAKER_CLIENT_API
#endif

#define BAKER_NO_TIMEOUT UINT32_MAX

#ifdef __cplusplus
extern "C" {
#endif

// Errors. A function that fails returns NULL, and sets `*error` unless `error` is NULL. Release it.

typedef enum BakerErrorKind {
  BAKER_ERROR_ARGUMENT = 1,   ///< A wrong option or request, such as an https URL.
  BAKER_ERROR_NO_DAEMON = 2,  ///< None was found, it does not answer, or it went away.
  BAKER_ERROR_DENIED = 3,     ///< The daemon refuses the token or the host name.
  BAKER_ERROR_NOT_FOUND = 4,  ///< The manifest has no such backend, shader, axis, value or permutation.
  BAKER_ERROR_COMPILE = 5,    ///< A shader or the manifest has errors. See `diagnostics`.
  BAKER_ERROR_TIMEOUT = 6,
  BAKER_ERROR_PROTOCOL = 7,       ///< The answer is not one that the daemon should give.
  BAKER_ERROR_SYSTEM = 8,         ///< No memory, thread or socket was to be had.
  BAKER_ERROR_PACK = 9,           ///< A pack cannot be opened, is damaged, or is from a newer release.
  BAKER_ERROR_KEY_MISMATCH = 10,  ///< A key's header and the pack disagree on the shader's axes.
  BAKER_ERROR_MAX_ENUM = 0x7fffffff
} BakerErrorKind;

/// An empty string, or a zero line or column, is unknown. No string is NULL.
typedef struct BakerDiagnostic {
  const struct BakerDiagnostic* next;
  const char* severity;  ///< "error", "warning" or "note".
  const char* file;      ///< Absolute, or relative to the daemon's working folder.
  uint32_t line;
  uint32_t column;
  const char* message;
  const char* source_line;
  const char* virtual_file;  ///< As "/Plugin/Water/a.ush", for a file below a mount.
  const char*
      affects;  ///< As "in 6 of 12 permutations of mesh, all with LIT=1", with a line for each shader.
  const char*
      json;  ///< The daemon's whole object, which adds the underlined text, the includes and the notes.
} BakerDiagnostic;

typedef struct BakerError {
  BakerErrorKind kind;
  const char* message;                 ///< One sentence for the user.
  const BakerDiagnostic* diagnostics;  ///< The first of a list, or NULL.
} BakerError;

#define BAKER_FORMAT_SPIRV "spirv"
#define BAKER_FORMAT_DXIL "dxil"
#define BAKER_FORMAT_MSL "msl"
#define BAKER_FORMAT_ESSL "essl"
#define BAKER_FORMAT_GLSL "glsl"
#define BAKER_FORMAT_HLSL "hlsl"
#define BAKER_FORMAT_REFLECTION "reflection"

/// Bytes in a named format.
typedef struct BakerArtifact {
  const struct BakerArtifact* next;
  const char* format;
  const void* data;  ///< Followed by a NUL, so a text format can be used as a C string.
  size_t size;       ///< In bytes, without that NUL.
} BakerArtifact;

/// A permutation's code, and the reflection that belongs to it.
typedef struct BakerShader {
  const uint32_t* code;  ///< The first artifact: SPIR-V or DXIL, unless the manifest asks for another format.
  size_t code_size;      ///< In bytes.
  const char* reflection;  ///< JSON, with a NUL after it.
  size_t reflection_size;
  const char* tag;                 ///< Equal for shaders with the same artifacts.
  const char* layout;              ///< Equal for shaders with the same resource layout.
  const BakerArtifact* artifacts;  ///< The first of a list, in which each format comes once.
} BakerShader;

/// The shader's artifact in that format, or NULL. It lives as long as the shader.
BAKER_CLIENT_API const BakerArtifact* baker_shader_artifact(const BakerShader* shader, const char* format);

// Shaders and errors never change, count their references, and may outlive their client. Any thread may
// retain or release one. NULL is allowed.
BAKER_CLIENT_API const BakerShader* baker_shader_retain(const BakerShader* shader);
BAKER_CLIENT_API void baker_shader_release(const BakerShader* shader);
BAKER_CLIENT_API const BakerError* baker_error_retain(const BakerError* error);
BAKER_CLIENT_API void baker_error_release(const BakerError* error);

// The client. Any thread may call these at any time before `baker_client_destroy`, except as noted.

typedef struct BakerClient BakerClient;

typedef struct BakerOptions {
  size_t size;           ///< sizeof(BakerOptions).
  const char* manifest;  ///< Without a URL, the daemon that serves this file is found. Default: baker.yaml.
  const char* profile;   ///< The profile that it must serve. Default: none.
  const char* url;       ///< As "http://127.0.0.1:7878". Default: $BAKER_URL.
  const char* token;     ///< For that URL. Default: $BAKER_TOKEN, or the one that a local daemon there left.
  const char* backend;   ///< One of the manifest's. Default: the first for SPIR-V, or else the first.
} BakerOptions;

/// Does not connect, so it works before the daemon has started. `options` may be NULL.
BAKER_CLIENT_API BakerClient* baker_client_create(const BakerOptions* options, const BakerError** error);
/// Ends all watches. It does not wait for the daemon, but does for a host name that is being looked up.
BAKER_CLIENT_API void baker_client_destroy(BakerClient* client);

typedef struct BakerAxis {
  const char* name;
  const char* value;
} BakerAxis;

/// Names one permutation. An axis that is left out takes its default.
typedef struct BakerRequest {
  size_t size;  ///< sizeof(BakerRequest).
  const char* shader;
  const BakerAxis* axes;
  size_t axis_count;
} BakerRequest;

/// Blocks until it has the permutation for the files as they are now. Release the result.
BAKER_CLIENT_API const BakerShader* baker_fetch(BakerClient* client, const BakerRequest* request,
                                                uint32_t timeout_ms, const BakerError** error);

typedef struct BakerCheck {
  uint64_t passed;  ///< Permutations, like the next two.
  uint64_t failed;
  uint64_t not_checkable;
  const BakerDiagnostic* diagnostics;  ///< Each once, or NULL. Their files are absolute.
  /// The files that the failing shaders read or looked for, by their virtual paths where they have one.
  const char* const* failed_inputs;
  size_t failed_input_count;
} BakerCheck;

/// Blocks until every permutation of every shader is baked from the files as they are now.
BAKER_CLIENT_API const BakerCheck* baker_check(BakerClient* client, uint32_t timeout_ms,
                                               const BakerError** error);
/// NULL is allowed.
BAKER_CLIENT_API void baker_check_release(const BakerCheck* check);

/// Makes each fetch and check fail at once, now and from now on, so that the threads in them can be joined.
BAKER_CLIENT_API void baker_client_interrupt(BakerClient* client);

// Watching. The first watch starts the client's threads, which do all the waiting. They never call your code.

typedef struct BakerWatch BakerWatch;

/// Never blocks. `current` is the shader that you use now; with NULL, the first one comes as an event.
BAKER_CLIENT_API BakerWatch* baker_watch(BakerClient* client, const BakerRequest* request,
                                         const BakerShader* current, void* user_data,
                                         const BakerError** error);
/// Never blocks. No later poll returns an event of this watch. NULL is allowed.
BAKER_CLIENT_API void baker_unwatch(BakerWatch* watch);
/// The last good shader that you were handed, or NULL. Release it. The watches of linked stages all get their
/// new shaders with the first of their events, so these always fit together.
BAKER_CLIENT_API const BakerShader* baker_watch_shader(const BakerWatch* watch);

typedef enum BakerEventKind {
  BAKER_EVENT_CHANGED = 1,    ///< `shader` is new.
  BAKER_EVENT_FAILED = 2,     ///< `error` says why there is no new shader. Keep the one that you have.
  BAKER_EVENT_RECOVERED = 3,  ///< The error is gone. CHANGED follows if the shader is a new one.
  BAKER_EVENT_PROGRESS = 4,
  BAKER_EVENT_MANIFEST = 5,  ///< The manifest changed. With `error`, the daemon keeps the last good one.
  BAKER_EVENT_CONNECTED = 6,
  BAKER_EVENT_DISCONNECTED = 7,  ///< `error` says why. The client keeps trying.
  BAKER_EVENT_MAX_ENUM = 0x7fffffff
} BakerEventKind;

/// Fields that do not concern an event's kind are 0.
typedef struct BakerEvent {
  BakerEventKind kind;
  const BakerError* error;

  // CHANGED, FAILED and RECOVERED.
  BakerWatch* watch;
  void* user_data;
  const char* name;           ///< The request's `shader`.
  const BakerShader* shader;  ///< The last good one, or NULL if there has been none.
  bool layout_changed;        ///< Since the last shader that you were handed. True for the first.

  // PROGRESS, of the daemon's background bake.
  const char* state;  ///< "baking", "idle" or "paused".
  uint64_t done;
  uint64_t total;

  /// CHANGED, of a stage of a linked pipeline: the next polls have another stage's. Build pipelines after the
  /// last.
  bool more_stages_follow;
} BakerEvent;

/// The next event, or NULL. It never blocks: call it each frame until it returns NULL. Events do not pile up,
/// since only the latest state of each watch is kept.
///
/// One thread at a time may poll or wait. An event is valid until the next such call; retain what you keep.
BAKER_CLIENT_API const BakerEvent* baker_poll(BakerClient* client);
/// The same for a program without frames: sleeps until there is an event, or the time is up.
BAKER_CLIENT_API const BakerEvent* baker_wait(BakerClient* client, uint32_t timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
