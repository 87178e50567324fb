// Recent keys and their values, both arrays. A full cache starts over, in a new epoch.
#pragma once

#include "buffer.h"

// An entry is known by its place in `store`, where its value starts. Its key follows the value, and
// the lengths of the key and the value stand in front.
typedef struct {
  u32 *slots;
  Buffer store;
  u32 epoch;
} Cache;

// The place of the key's entry, or 0.
u32 cache_find(Cache *cache, Array key);

// Adds an entry for a key that `cache_find` did not find, and returns its place.
u32 cache_add(Cache *cache, Array key, Array value);

static inline Array cache_value(const Cache *cache, u32 place) {
  return (Array){cache->store.at + place, cache->store.at[place - 1]};
}

static inline Array cache_key(const Cache *cache, u32 place) {
  Array value = cache_value(cache, place);
  return (Array){value.at + value.length, cache->store.at[place - 2]};
}
