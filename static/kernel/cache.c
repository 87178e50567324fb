// Recent keys and their values, both arrays. A full cache starts over, in a new epoch.
#include "kernel.h"

#define SLOT_BITS 16

// The key's place, or 0.
u32 look_up(Cache *cache, Array key) {
  if (!cache->slots) cache->slots = allocate(1 << SLOT_BITS, sizeof(u32));
  u32 place = *(cache->slot = cache->slots + (hash_array(HASH_SEED, key) >> (32 - SLOT_BITS)));
  if (!place) return 0;
  Array held = key_at(cache, place);
  return held.length == key.length && starts_with(held.at, key) ? place : 0;
}

// For the key that was last looked up.
APART u32 remember(Cache *cache, Array key, Array value) {
  if (cache->store.length > CACHE_WORDS) {
    __builtin_memset(cache->slots, 0, sizeof(u32) << SLOT_BITS);
    cache->store.length = 0, cache->epoch++;
  }
  u32 place = cache->store.length, *record = extend(&cache->store, 2 + key.length + value.length);
  record[0] = key.length, record[1] = value.length;
  copy(record + 2, value);
  copy(record + 2 + value.length, key);
  return *cache->slot = place + 2;
}
