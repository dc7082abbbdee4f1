// Shaders and errors. Each is one allocation: a count of references, the struct, and all that it points at.
#include "internal.h"

/// So that a hostile answer cannot turn a few bytes each into a struct each without end.
enum { MOST_DIAGNOSTICS = 1000 };

typedef union Header {
  long references;
  uint64_t alignment;
} Header;

static const BakerError out_of_memory = {BAKER_ERROR_SYSTEM, "out of memory", NULL};

void* bkr_allocate_object(size_t size) {
  Header* header = malloc(sizeof *header + size);
  if (!header) return NULL;
  header->references = 1;
  return header + 1;
}

static void add_references(const void* object, long amount) {
  if (!object || object == &out_of_memory) return;
  Header* header = (Header*)(uintptr_t)object - 1;
  if (bkr_atomic_add(&header->references, amount) == 0) free(header);
}

const BakerShader* baker_shader_retain(const BakerShader* shader) {
  add_references(shader, 1);
  return shader;
}

const BakerError* baker_error_retain(const BakerError* error) {
  add_references(error, 1);
  return error;
}

void baker_shader_release(const BakerShader* shader) { add_references(shader, -1); }
void baker_error_release(const BakerError* error) { add_references(error, -1); }

/// Copies `text` and a NUL to `*room`, and moves that on.
static const char* place(char** room, BkrText text) {
  char* start = memcpy(*room, text.data, text.size);
  start[text.size] = '\0';
  *room += text.size + 1;
  return start;
}

const BakerShader* bkr_shader_create(BkrText code, BkrText reflection, BkrText tag, BkrText layout) {
  BakerShader* shader =
      bkr_allocate_object(sizeof *shader + code.size + reflection.size + tag.size + layout.size + 4);
  if (!shader) return NULL;
  char* room = (char*)(shader + 1);
  shader->code = (const void*)place(&room, code);  // First, where it is aligned.
  shader->code_size = code.size;
  shader->reflection = place(&room, reflection);
  shader->reflection_size = reflection.size;
  shader->tag = place(&room, tag);
  shader->layout = place(&room, layout);
  return shader;
}

bool bkr_hand_over(const BakerError* error, const BakerError** out) {
  if (out) {
    *out = error;
  } else {
    baker_error_release(error);
  }
  return !error;
}

const BakerError* bkr_out_of_memory(void) { return &out_of_memory; }

const BakerError* bkr_join_error(BakerErrorKind kind, const char* const* parts) {
  BkrBuffer message = {0};
  for (; *parts; ++parts) bkr_append(&message, bkr_text(*parts));
  BakerError* error = message.failed ? NULL : bkr_allocate_object(sizeof *error + message.size + 1);
  if (error) {
    char* room = (char*)(error + 1);
    *error = (BakerError){kind, place(&room, bkr_view(&message)), NULL};
  }
  free(message.data);
  return error ? error : &out_of_memory;
}

static const char* place_member(char** room, BkrText object, const char* name) {
  const char* start = *room;
  *room = bkr_json_decode(bkr_json_member(object, name), *room);
  return start;
}

const BakerError* bkr_error_from_json(BakerErrorKind kind, BkrText object, const char* fallback) {
  BkrText list = bkr_json_member(object, "diagnostics"), element;
  size_t count = 0;
  for (BkrText rest = list; count < MOST_DIAGNOSTICS && bkr_json_next(&rest, &element);) ++count;

  // The strings are distinct parts of `object`, and none grows. There are six to a diagnostic.
  const size_t strings_size = object.size + strlen(fallback) + 2 + 6 * count;
  BakerError* error = bkr_allocate_object(sizeof *error + count * sizeof(BakerDiagnostic) + strings_size);
  if (!error) return &out_of_memory;
  BakerDiagnostic* diagnostics = (BakerDiagnostic*)(error + 1);
  char* room = (char*)(diagnostics + count);

  *error = (BakerError){kind, place_member(&room, object, "error"), count > 0 ? diagnostics : NULL};
  if (!*error->message) error->message = place(&room, bkr_text(fallback));
  for (size_t at = 0; at < count && bkr_json_next(&list, &element); ++at) {
    BakerDiagnostic* diagnostic = &diagnostics[at];
    diagnostic->next = at + 1 < count ? diagnostic + 1 : NULL;
    diagnostic->severity = place_member(&room, element, "severity");
    diagnostic->file = place_member(&room, element, "file");
    diagnostic->line = (uint32_t)bkr_json_number(bkr_json_member(element, "line"));
    diagnostic->column = (uint32_t)bkr_json_number(bkr_json_member(element, "column"));
    diagnostic->message = place_member(&room, element, "message");
    diagnostic->source_line = place_member(&room, element, "source_line");
    diagnostic->virtual_file = place_member(&room, element, "virtual_file");
    diagnostic->affects = place_member(&room, element, "affects_text");
  }
  return error;
}

static bool same_diagnostic(const BakerDiagnostic* a, const BakerDiagnostic* b) {
  return a->line == b->line && a->column == b->column && strcmp(a->severity, b->severity) == 0 &&
         strcmp(a->file, b->file) == 0 && strcmp(a->message, b->message) == 0 &&
         strcmp(a->source_line, b->source_line) == 0;
}

bool bkr_same_error(const BakerError* a, const BakerError* b) {
  if (a == b) return true;
  if (!a || !b || a->kind != b->kind || strcmp(a->message, b->message) != 0) return false;
  const BakerDiagnostic *of_a = a->diagnostics, *of_b = b->diagnostics;
  for (; of_a && of_b && same_diagnostic(of_a, of_b); of_b = of_b->next) of_a = of_a->next;
  return !of_a && !of_b;
}
