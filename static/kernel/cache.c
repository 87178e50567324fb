#include "cache.h"

#include "hash.h"
#include "host.h"

#define SLOT_COUNT (1 << 16)
#define MOST_WORDS (1 << 20)

static u32 *slot_for(Cache *cache, Array key) {
  return cache->slots + hash_index(hash_array(HASH_SEED, key), SLOT_COUNT);
}

u32 cache_find(Cache *cache, Array key) {
  if (!cache->slots) cache->slots = host_allocate(SLOT_COUNT, sizeof(u32));
  u32 place = *slot_for(cache, key);
  return place && array_equal(cache_key(cache, place), key) ? place : 0;
}

NOINLINE u32 cache_add(Cache *cache, Array key, Array value) {
  Buffer *store = &cache->store;
  if (store->length > MOST_WORDS) {
    __builtin_memset(cache->slots, 0, SLOT_COUNT * sizeof(u32));
    store->length = 0;
    cache->epoch++;
  }
  buffer_push(store, key.length);
  buffer_push(store, value.length);
  u32 place = store->length;
  buffer_append(store, value);
  buffer_append(store, key);
  *slot_for(cache, key) = place;
  return place;
}
