// The inner loops of tokplay's core, as one freestanding WebAssembly module.
//
// Python sends a request and reads a reply. Both are a row of arrays of 32-bit words, each with its
// length in front. Texts are arrays of code points, except that the vocabulary is UTF-8.
// tokplay_core/kernel/ is the other side, and repeats the order of each enum.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;

#define NONE UINT32_MAX
// A browser optimizes a function only between calls, so hot code must not melt into a long loop.
#define APART __attribute__((noinline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef struct {
  const u32 *at;
  u32 length;
} Array;

static inline Array slice(Array array, u32 start, u32 end) {
  return (Array){array.at + start, end - start};
}

static inline void copy(u32 *to, Array from) {
  for (u32 i = 0; i < from.length; i++) to[i] = from.at[i];
}

static inline bool starts_with(const u32 *text, Array start) {
  for (u32 i = 0; i < start.length; i++)
    if (text[i] != start.at[i]) return false;
  return true;
}

// The top bits of a hash are the good ones.
#define HASH_SEED 0x811C9DC5u
static inline u32 hash_step(u32 hash, u32 word) { return (hash ^ word) * 0x9E3779B1u; }
static inline u32 hash_array(u32 hash, Array array) {
  for (u32 i = 0; i < array.length; i++) hash = hash_step(hash, array.at[i]);
  return hash;
}

// Starts to fetch a slot that is needed soon.
#define BATCH 32
static inline void touch(const void *slot) { *(const volatile u32 *)slot; }
static inline u32 scaled(u32 hash, u32 count) { return (u64)hash * count >> 32; }

static inline u32 utf8_size(u32 point) {
  return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
}
static inline u8 utf8_byte(u32 point, u32 size, u32 index) {
  u32 bits = point >> 6 * (size - 1 - index);
  return size == 1 ? point : index ? 0x80 | (bits & 0x3F) : 0xF00 >> size | bits;
}

// host.c, which the fuzzer replaces. A failure ends the call, and Python starts a new instance.
typedef enum { TRAPPED, NO_MEMORY, DAMAGED, UNSPELLABLE, TOO_SLOW } Failure;
_Noreturn void fail(Failure failure, Array text);
void *enlarge(void *block, u64 old_size, u64 size);  // What is added is zero.

static inline void require(bool sound) {
  if (!sound) fail(DAMAGED, (Array){});
}
// It is zero already, but a new page that is read before it is written costs twice as much.
static inline void *allocate(u64 count, u64 size) {
  return __builtin_memset(enlarge(0, 0, count * size), 0, count * size);
}

// messages.c
typedef struct {
  u32 *at;
  u32 length, capacity;
} Buffer;
void grow(Buffer *buffer, u64 capacity);
Array take(void);
Array take_exactly(u32 length);
Array kept(Array array);
void keep_request(void);
u32 *give(u32 length);
void give_buffer(Buffer buffer);
u32 *open_request(u32 length);
Array close_reply(void);

static inline void *room_for(Buffer *buffer, u64 words) {
  if (words > buffer->capacity) grow(buffer, words);
  return buffer->at;
}
static inline u32 *extend(Buffer *buffer, u32 words) {
  u32 *end = (u32 *)room_for(buffer, (u64)buffer->length + words) + buffer->length;
  buffer->length += words;
  return end;
}
static inline void push(Buffer *buffer, u32 word) { *extend(buffer, 1) = word; }

// cache.c
#define CACHE_WORDS (1 << 20)
typedef struct {
  u32 *slots, *slot, epoch;
  Buffer store;
} Cache;
u32 look_up(Cache *cache, Array key);
u32 remember(Cache *cache, Array key, Array value);

// A place in the store is where a value starts. Its key follows it, and both lengths precede it.
static inline Array value_at(const Cache *cache, u32 place) {
  return (Array){cache->store.at + place, cache->store.at[place - 1]};
}
static inline Array key_at(const Cache *cache, u32 place) {
  return (Array){cache->store.at + place + cache->store.at[place - 1], cache->store.at[place - 2]};
}

// pattern.c
#define MOST_HANDLES 256
typedef struct {
  const struct Pattern *pattern;
  Array text;
  u32 handle, epoch;
  u32 from, start, end;  // Where to look next, and the last match.
  Buffer marks, ends;
} Search;
extern i64 fuel;
void load_pattern(void);
void begin_search(Search *search, u32 pattern, Array text);
bool next_match(Search *search);

// vocabulary.c
typedef enum { BPE, RANKS, UNIGRAM, WORDLEVEL, WORDPIECE } ModelKind;
typedef struct {
  u32 kind, id_count, unknown, longest_word;
  u32 drops_unknowns, fuses_unknowns, ignores_merges, falls_back_to_bytes;
} Options;
extern Options model;
extern Array prefix, suffix;
extern Buffer word_tokens;  // For the word at hand, each token's id, start and end.
void load_vocabulary(void);
void make_known(u32 hash);
bool may_be_known(u32 hash);
u32 find_hashed(u32 hash, Array head, Array rest);
u32 find(Array text);
u32 unknown_for(Array text);
bool has_bytes(Array text);
u32 byte_id(u32 point, u32 index);
void add_token(u32 id, u32 start, u32 end);

// steps.c
typedef struct {
  u32 kind;
  Array arguments;
  Buffer text, origins;  // What it makes of the piece at hand.
  Search search;
} Step;

// Without `origins`, the characters come from `first` and the places after it.
typedef struct {
  Array text;
  const u32 *origins;
  u32 first;
} Piece;

// -1 stands for the library's empty span at the start.
static inline i32 origin(const Piece *piece, u32 at) {
  return piece->origins ? piece->origins[at] : piece->first + at;
}
Piece spelt_in_bytes(Step *step, Piece piece);
void load_steps(void);
void encode_segments(void);

// One model each, then words.c and characters.c.
void load_merges(void);
void merge_word(Array word);
void load_scores(void);
void search_word(Array word);
void match_word(Array word);
void load_model(void);
Array tokenize_word(Array word, Step *spelling);
void map_characters(void);

// kernel.c
Array answer(u32 operation);
