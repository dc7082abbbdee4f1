// The other half of compiler/spirv/coder.cpp. docs/packs.md has the format.
#include "pack_format.h"

enum { HEADER_WORDS = 5, OP_FUNCTION = 54, TAG_COUNT = 1 << 12 };
enum { LITERAL, FROM_RESULT, FROM_OPERAND, TAGGED };

typedef struct Decoder {
  const uint8_t* next;
  size_t left;
  bool is_damaged;
  bool in_functions;
  uint32_t hash;
  uint32_t result;
  uint32_t operand;
  uint32_t tags_used;
  uint32_t id_of_tag[TAG_COUNT];
} Decoder;

static uint64_t take_number(Decoder* decoder) {
  uint64_t value = 0;
  for (int shift = 0; shift < 35 && decoder->left != 0; shift += 7) {
    const uint8_t byte = *decoder->next++;
    --decoder->left;
    value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  decoder->is_damaged = true;
  return 0;
}

static uint32_t unzigzag(uint64_t number) { return (uint32_t)(number >> 1 ^ (0 - (number & 1))); }

static uint32_t take_operand(Decoder* decoder) {
  const uint64_t coded = take_number(decoder);
  decoder->hash = (decoder->hash ^ (uint32_t)(coded ^ coded >> 32)) * 0x9E3779B1 + 1;
  switch (coded & 3) {
    case LITERAL: return (uint32_t)(coded >> 2);
    case FROM_RESULT: return decoder->result - unzigzag(coded >> 2);
    case FROM_OPERAND: return decoder->operand += unzigzag(coded >> 2);
    default: return decoder->id_of_tag[(coded >> 2) % TAG_COUNT];
  }
}

static void define(Decoder* decoder, uint32_t id) {
  decoder->result = id;
  if (decoder->in_functions || decoder->tags_used == TAG_COUNT / 2) return;
  uint32_t tag = decoder->hash >> 20;
  while (decoder->id_of_tag[tag] != 0) tag = (tag + 1) % TAG_COUNT;
  decoder->id_of_tag[tag] = id;
  ++decoder->tags_used;
}

/// Returns how many words it wrote.
static size_t take_instruction(Decoder* decoder, uint32_t* words, size_t room) {
  const uint64_t head = take_number(decoder);
  const uint64_t count = take_number(decoder);
  const uint64_t result_place = head & 3;
  if (head >> 2 > 0xFFFF || count >= 0xFFFF || count >= room || result_place > count)
    decoder->is_damaged = true;
  if (decoder->is_damaged) return 0;
  decoder->hash = (uint32_t)(head >> 2);
  if (decoder->hash == OP_FUNCTION) decoder->in_functions = true;
  words[0] = (uint32_t)((count + 1) << 16 | head >> 2);
  for (size_t place = 1; place <= count; ++place)
    words[place] =
        place == result_place ? decoder->result + 1 + unzigzag(take_number(decoder)) : take_operand(decoder);
  if (result_place != 0) define(decoder, words[result_place]);
  return (size_t)count + 1;
}

bool bkr_decode_spirv(const uint8_t* coded, size_t size, uint32_t* words, size_t word_count) {
  Decoder decoder = {.next = coded, .left = size, .is_damaged = word_count < HEADER_WORDS};
  size_t filled = 0;
  for (; filled < HEADER_WORDS && !decoder.is_damaged; ++filled)
    words[filled] = (uint32_t)take_number(&decoder);
  while (decoder.left != 0 && !decoder.is_damaged)
    filled += take_instruction(&decoder, words + filled, word_count - filled);
  return !decoder.is_damaged && filled == word_count;
}
