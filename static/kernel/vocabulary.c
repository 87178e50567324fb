#include "vocabulary.h"

#include "options.h"
#include "request.h"
#include "sieve.h"
#include "utf8.h"

#define MOST_ENTRIES (1 << 26)

// Waiting for memory is most of a look-up's time, so a slot holds all but the text itself.
typedef struct {
  u32 hash;
  u32 id;
  u32 start;  // In `spellings`.
  u32 end;    // 0 in a free slot.
} Slot;

static Slot *slots;
static u32 slot_count;
static Sieve sieve;
static const u8 *spellings;  // In UTF-8.
static u32 byte_ids[256];

static inline Slot *first_slot(u32 hash) { return slots + hash_index(hash, slot_count); }
static inline Slot *next_slot(Slot *slot) {
  return slot + 1 == slots + slot_count ? slots : slot + 1;
}

// Whether the slot's spelling goes on with the text at `*at`, which moves past it.
static inline bool goes_on_with(const Slot *slot, u32 *at, Array text) {
  for (u32 i = 0; i < text.length; i++) {
    if (*at == slot->end) return false;
    if (utf8_read(spellings, at, slot->end) != text.at[i]) return false;
  }
  return true;
}

static inline bool spells(const Slot *slot, Array head, Array rest) {
  u32 at = slot->start;
  return goes_on_with(slot, &at, head) && goes_on_with(slot, &at, rest) && at == slot->end;
}

u32 vocabulary_find_joined(u32 hash, Array head, Array rest) {
  if (!sieve_may_hold(&sieve, hash)) return NONE;
  for (Slot *slot = first_slot(hash); slot->end; slot = next_slot(slot)) {
    if (slot->hash == hash && spells(slot, head, rest)) return slot->id;
  }
  return NONE;
}

u32 vocabulary_find(Array text) {
  return vocabulary_find_joined(hash_array(HASH_SEED, text), (Array){}, text);
}

bool vocabulary_may_begin_with(u32 hash) { return sieve_may_hold(&sieve, hash); }

u32 vocabulary_unknown_id(Array text) {
  if (options.unknown_id == NONE) host_fail(UNSPELLABLE, text);
  return options.unknown_id;
}

bool vocabulary_has_bytes(Array text) {
  if (!options.falls_back_to_bytes) return false;
  for (u32 at = 0; at < text.length; at++) {
    for (u32 i = 0; i < utf8_size(text.at[at]); i++) {
      if (byte_ids[utf8_byte(text.at[at], i)] == NONE) return false;
    }
  }
  return true;
}

u32 vocabulary_byte_id(u8 byte) { return byte_ids[byte]; }

// Returns the hash of a spelling, which it adds to the sieve.
NOINLINE static u32 sift(u32 start, u32 end) {
  bool needs_beginnings = options.kind == UNIGRAM || options.kind == WORDPIECE;
  u32 hash = HASH_SEED;
  u32 at = start;
  while (at < end) {
    hash = hash_step(hash, utf8_read(spellings, &at, end));
    if (needs_beginnings) sieve_add(&sieve, hash);
  }
  sieve_add(&sieve, hash);
  return hash;
}

static inline bool are_spelt_alike(const Slot *one, const Slot *other) {
  u32 size = one->end - one->start;
  if (one->hash != other->hash || other->end - other->start != size) return false;
  for (u32 i = 0; i < size; i++) {
    if (spellings[one->start + i] != spellings[other->start + i]) return false;
  }
  return true;
}

// Of two entries with one spelling, the later wins.
NOINLINE static void add_entries(const Slot *entries, u32 count) {
  for (u32 i = 0; i < count; i++) hash_prefetch(first_slot(entries[i].hash));
  for (u32 i = 0; i < count; i++) {
    Slot *slot = first_slot(entries[i].hash);
    while (slot->end && !are_spelt_alike(slot, entries + i)) slot = next_slot(slot);
    *slot = entries[i];
  }
}

static void find_byte_ids(void) {
  const char *digits = "0123456789ABCDEF";
  for (u32 byte = 0; byte < 256; byte++) {
    u32 name[] = {'<', '0', 'x', digits[byte / 16], digits[byte % 16], '>'};
    byte_ids[byte] = vocabulary_find((Array){name, WORDS_IN(name)});
  }
}

// There is a spelling for each id, which may be empty, and then one for each alias.
void vocabulary_load(void) {
  Array utf8 = request_take();
  Array alias_ids = request_take();
  Array sizes = request_take();
  host_require(sizes.length == (u64)options.id_count + alias_ids.length);
  host_require(sizes.length < MOST_ENTRIES);
  spellings = (const u8 *)utf8.at;
  slot_count = sizes.length * 3 / 2 + 16;
  slots = host_allocate(slot_count, sizeof(Slot));
  sieve = sieve_new(2 * slot_count);

  Slot batch[HASH_BATCH];
  u32 waiting = 0;
  u32 start = 0;
  for (u32 i = 0; i < sizes.length; i++) {
    u32 id = i < options.id_count ? i : alias_ids.at[i - options.id_count];
    host_require(id < options.id_count && sizes.at[i] <= utf8.length * sizeof(u32) - start);
    if (!sizes.at[i]) continue;
    u32 end = start + sizes.at[i];
    batch[waiting] = (Slot){sift(start, end), id, start, end};
    waiting++;
    start = end;
    if (waiting == HASH_BATCH) {
      add_entries(batch, waiting);
      waiting = 0;
    }
  }
  add_entries(batch, waiting);
  find_byte_ids();
}
