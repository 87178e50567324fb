#include "cache.h"

#include "host.h"

Cache cache_new(u32 words) {
  Cache cache = {.slots = host_allocate(CACHE_SLOTS, sizeof(u32))};
  buffer_reserve(&cache.store, words);
  return cache;
}

NOINLINE u32 cache_add(Cache *cache, u32 *slot, Array key, Array value) {
  Buffer *store = &cache->store;
  if (store->length > CACHE_WORDS) {
    __builtin_memset(cache->slots, 0, CACHE_SLOTS * sizeof(u32));
    store->length = 0;
    cache->epoch++;
  }
  buffer_push(store, key.length);
  buffer_push(store, value.length);
  u32 place = store->length;
  buffer_append(store, value);
  buffer_append(store, key);
  *slot = place;
  return place;
}
