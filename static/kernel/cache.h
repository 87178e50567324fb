// Recent keys and their values, both arrays. A full cache starts over, in a new epoch.
#pragma once

#include "buffer.h"
#include "hash.h"
#include "key.h"

#define CACHE_SLOTS (1 << 17)
#define CACHE_WORDS (1 << 20)

// An entry is known by its place in `store`, where its value starts. Its key follows the value, and
// the lengths of the key and the value stand in front.
typedef struct {
  u32 *slots;
  Buffer store;
  u32 epoch;
} Cache;

// With room for so many words from the start, since growing copies the store.
Cache cache_new(u32 words);

// Adds an entry for a key that `cache_find` did not find, and returns its place.
u32 cache_add(Cache *cache, u32 *slot, Array key, Array value);

static inline Array cache_value(const Cache *cache, u32 place) {
  return (Array){cache->store.at + place, cache->store.at[place - 1]};
}

static inline Array cache_key(const Cache *cache, u32 place) {
  Array value = cache_value(cache, place);
  return (Array){value.at + value.length, cache->store.at[place - 2]};
}

static inline u32 *cache_slot(const Cache *cache, Array key) {
  return cache->slots + hash_index(key_hash(key), CACHE_SLOTS);
}

// The place of the key's entry, or 0.
static inline u32 cache_find(const Cache *cache, const u32 *slot, Array key) {
  u32 place = *slot;
  return place && key_equal(cache_key(cache, place), key) ? place : 0;
}

// Starts to fetch the entry in a slot.
static inline void cache_prefetch(const Cache *cache, const u32 *slot) {
  hash_prefetch(cache->store.at + *slot);
}
