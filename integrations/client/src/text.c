// Views and growing buffers. Nothing here depends on the program's locale.
#include "internal.h"

BkrText bkr_text(const char* string) { return (BkrText){string, strlen(string)}; }
BkrText bkr_skip(BkrText text, size_t count) { return (BkrText){text.data + count, text.size - count}; }

static bool is_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

BkrText bkr_trim(BkrText text) {
  while (text.size > 0 && is_space(text.data[0])) text = bkr_skip(text, 1);
  while (text.size > 0 && is_space(text.data[text.size - 1])) --text.size;
  return text;
}

bool bkr_equals(BkrText text, const char* string) {
  return text.size == strlen(string) && memcmp(text.data, string, text.size) == 0;
}

bool bkr_take_prefix(BkrText* text, const char* prefix) {
  const size_t size = strlen(prefix);
  if (text->size < size) return false;
  for (size_t at = 0; at < size; ++at) {
    const char letter = text->data[at];
    if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != prefix[at]) return false;
  }
  *text = bkr_skip(*text, size);
  return true;
}

bool bkr_take_line(BkrText* text, BkrText* line) {
  const char* end = memchr(text->data, '\n', text->size);
  if (!end) return false;
  *line = (BkrText){text->data, (size_t)(end - text->data)};
  *text = bkr_skip(*text, line->size + 1);
  if (line->size > 0 && end[-1] == '\r') --line->size;
  return true;
}

bool bkr_parse_number(BkrText digits, uint64_t* number) {
  uint64_t value = 0;
  for (size_t at = 0; at < digits.size; ++at) {
    const unsigned digit = (unsigned)(digits.data[at] - '0');
    if (digit > 9 || value > (UINT64_MAX - digit) / 10) return false;
    value = value * 10 + digit;
  }
  if (digits.size > 0) *number = value;
  return digits.size > 0;
}

bool bkr_fits_header(BkrText text) {
  for (size_t at = 0; at < text.size; ++at) {
    if ((unsigned char)text.data[at] < ' ' || text.data[at] == 0x7f) return false;
  }
  return true;
}

char* bkr_duplicate(const char* string) {
  char* copy = string ? malloc(strlen(string) + 1) : NULL;
  return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

BkrText bkr_view(const BkrBuffer* buffer) {
  return (BkrText){buffer->data ? buffer->data : "", buffer->size};
}

void bkr_append(BkrBuffer* buffer, BkrText text) {
  if (buffer->failed) return;
  const size_t size = buffer->size + text.size;
  if (size >= buffer->capacity) {
    const size_t capacity = size + size / 2 + 256;
    char* grown = realloc(buffer->data, capacity);
    buffer->failed = !grown;
    if (!grown) return;
    buffer->data = grown;
    buffer->capacity = capacity;
  }
  memcpy(buffer->data + buffer->size, text.data, text.size);
  buffer->data[size] = '\0';
  buffer->size = size;
}

void bkr_append_percent_encoded(BkrBuffer* buffer, const char* string) {
  static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
  for (; *string; ++string) {
    char escape[4];
    snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*string);
    bkr_append(buffer, strchr(unreserved, *string) ? (BkrText){string, 1} : bkr_text(escape));
  }
}

void bkr_drop_front(BkrBuffer* buffer, size_t count) {
  if (count == 0) return;
  buffer->size -= count;
  memmove(buffer->data, buffer->data + count, buffer->size + 1);
}
