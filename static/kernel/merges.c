#include "merges.h"

#include "options.h"
#include "request.h"
#include "sieve.h"
#include "vocabulary.h"

#define RECENT_COUNT (1 << 15)

typedef struct {
  u32 left;
  u32 right;
  u32 rank;
} Pair;

static Array merged_ids;  // By rank.
static Pair *slots;       // Here ranks count from 1, so that 0 is a free slot.
static u32 slot_count;
static Sieve sieve;
static Pair *recent;  // Small enough to stay in the processor's cache.

static inline Pair *first_slot(u32 left, u32 right) {
  return slots + hash_index(hash_pair(left, right), slot_count);
}

// The pair's slot, or the free one that it would take.
static inline Pair *slot_for(u32 left, u32 right) {
  Pair *slot = first_slot(left, right);
  while (slot->rank && (slot->left != left || slot->right != right)) {
    slot++;
    if (slot == slots + slot_count) slot = slots;
  }
  return slot;
}

// A merge that is listed twice takes its later rank.
NOINLINE static void add_merges(const u32 *lefts, const u32 *rights, u32 start, u32 end) {
  for (u32 rank = start; rank < end; rank++) hash_prefetch(first_slot(lefts[rank], rights[rank]));
  for (u32 rank = start; rank < end; rank++) {
    host_require(merged_ids.at[rank] < options.id_count);
    sieve_add(&sieve, hash_pair(lefts[rank], rights[rank]));
    *slot_for(lefts[rank], rights[rank]) = (Pair){lefts[rank], rights[rank], rank + 1};
  }
}

void merges_load(void) {
  Array lefts = request_take();
  Array rights = request_take_exactly(lefts.length);
  merged_ids = request_take_exactly(lefts.length);
  slot_count = lefts.length * 3 / 2 + 16;
  slots = host_allocate(slot_count, sizeof(Pair));
  sieve = sieve_new(slot_count);
  for (u32 start = 0; start < lefts.length; start += HASH_BATCH) {
    add_merges(lefts.at, rights.at, start, MIN(start + HASH_BATCH, lefts.length));
  }
  recent = host_allocate(RECENT_COUNT, sizeof(Pair));
  for (u32 i = 0; i < RECENT_COUNT; i++) recent[i] = (Pair){NONE, NONE, NONE};
}

static u32 look_up_rank(u32 left, u32 right, Array text) {
  if (options.kind == RANKS) return vocabulary_find(text);
  if (!sieve_may_hold(&sieve, hash_pair(left, right))) return NONE;
  u32 rank = slot_for(left, right)->rank;
  return rank ? rank - 1 : NONE;
}

u32 merges_rank(u32 left, u32 right, Array text) {
  Pair *pair = recent + hash_index(hash_pair(left, right), RECENT_COUNT);
  // Ranks may lack a byte, whose id then says nothing about its text.
  bool is_known = pair->left == left && pair->right == right && left != NONE && right != NONE;
  if (!is_known) *pair = (Pair){left, right, look_up_rank(left, right, text)};
  return pair->rank;
}

u32 merges_merged_id(u32 rank) { return options.kind == RANKS ? rank : merged_ids.at[rank]; }
