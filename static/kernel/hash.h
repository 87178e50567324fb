// What the hash tables share. The top bits of a hash are the good ones.
#pragma once

#include "array.h"

#define HASH_SEED 0x811C9DC5u
// How many slots are worth fetching from memory at once.
#define HASH_BATCH 32

static inline u32 hash_step(u32 hash, u32 word) { return (hash ^ word) * 0x9E3779B1u; }

static inline u32 hash_pair(u32 one, u32 other) {
  return hash_step(hash_step(HASH_SEED, one), other);
}

static inline u32 hash_array(u32 hash, Array array) {
  for (u32 i = 0; i < array.length; i++) hash = hash_step(hash, array.at[i]);
  return hash;
}

// A number below `count`.
static inline u32 hash_index(u32 hash, u32 count) { return ((u64)hash * count) >> 32; }

// Starts to fetch a slot that is needed soon. WebAssembly has no instruction for that, but a read
// whose result is not used does as well.
static inline void hash_prefetch(const void *slot) { (void)*(const volatile u32 *)slot; }
