// Picks values out of the daemon's JSON where it lies. It builds no tree and does not recurse, so any bytes
// are safe to give it. It does not validate what it passes over.
#include "internal.h"

static bool take(BkrText* text, char letter) {
  *text = bkr_trim(*text);
  if (text->size == 0 || text->data[0] != letter) return false;
  *text = bkr_skip(*text, 1);
  return true;
}

/// Takes what comes before the next comma, colon or closing bracket of this level. Empty if the text ends
/// first.
static BkrText take_value(BkrText* text) {
  size_t depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text->size; ++at) {
    const char letter = text->data[at];
    const bool closes = letter == '}' || letter == ']';
    if (quoted) {
      quoted = letter != '"';
      if (letter == '\\') ++at;
    } else if (depth == 0 && (closes || letter == ',' || letter == ':')) {
      const BkrText value = {text->data, at};
      *text = bkr_skip(*text, at);
      return bkr_trim(value);
    } else {
      quoted = letter == '"';
      if (letter == '{' || letter == '[') ++depth;
      if (closes) --depth;
    }
  }
  *text = bkr_text("");
  return *text;
}

BkrText bkr_json_member(BkrText object, const char* name) {
  for (bool more = take(&object, '{'); more; more = take(&object, ',')) {
    const BkrText key = take_value(&object);
    if (key.size < 2 || !take(&object, ':')) break;
    const BkrText value = take_value(&object);
    if (bkr_equals((BkrText){key.data + 1, key.size - 2}, name)) return value;
  }
  return bkr_text("");
}

bool bkr_json_next(BkrText* array, BkrText* element) {
  if (!take(array, '[') && !take(array, ',')) return false;
  *element = take_value(array);
  return element->size > 0;
}

uint64_t bkr_json_number(BkrText value) {
  uint64_t number = 0;
  return bkr_parse_number(value, &number) ? number : 0;
}

/// Takes `\uXXXX`.
static bool take_code_unit(BkrText* text, uint32_t* unit) {
  if (text->size < 6 || memcmp(text->data, "\\u", 2) != 0) return false;
  char digits[5] = {0};
  memcpy(digits, text->data + 2, 4);
  if (strspn(digits, "0123456789abcdefABCDEF") != 4) return false;
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  *text = bkr_skip(*text, 6);
  return true;
}

/// Takes the second half of a surrogate pair, too. What a C string in UTF-8 cannot hold becomes U+FFFD.
static uint32_t code_point(uint32_t unit, BkrText* text) {
  BkrText rest = *text;
  uint32_t low = 0;
  if ((unit & 0xfc00) == 0xd800 && take_code_unit(&rest, &low) && (low & 0xfc00) == 0xdc00) {
    *text = rest;
    return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
  }
  return unit == 0 || (unit & 0xf800) == 0xd800 ? 0xfffd : unit;
}

static char* write_utf8(uint32_t point, char* out) {
  static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
  int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (char)(leads[following] | point >> 6 * following);
  while (following-- > 0) *out++ = (char)(0x80 | (point >> 6 * following & 0x3f));
  return out;
}

static char unescaped(char letter) {
  switch (letter) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return letter;
  }
}

char* bkr_json_decode(BkrText value, char* out) {
  if (!take(&value, '"')) value.size = 0;
  while (value.size > 0 && value.data[0] != '"') {
    uint32_t unit = 0;
    if (take_code_unit(&value, &unit)) {
      out = write_utf8(code_point(unit, &value), out);
    } else {
      const bool is_escape = value.data[0] == '\\' && value.size > 1;
      *out++ = is_escape ? unescaped(value.data[1]) : value.data[0];
      value = bkr_skip(value, is_escape ? 2 : 1);
    }
  }
  *out = '\0';
  return out + 1;
}

char* bkr_json_string(BkrText value) {
  char* string = malloc(value.size + 1);
  if (string) bkr_json_decode(value, string);
  return string;
}
