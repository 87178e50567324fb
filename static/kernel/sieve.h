// A bit for each hash in a table. Most look-ups find nothing, and a sieve is small enough to tell
// so without waiting for memory.
#pragma once

#include "hash.h"
#include "host.h"

typedef struct {
  u8 *bytes;
  u32 size;
} Sieve;

static inline Sieve sieve_new(u32 size) { return (Sieve){host_allocate(size, 1), size}; }

static inline void sieve_add(const Sieve *sieve, u32 hash) {
  sieve->bytes[hash_index(hash, sieve->size)] |= 1 << (hash % 8);
}

static inline bool sieve_may_hold(const Sieve *sieve, u32 hash) {
  return sieve->bytes[hash_index(hash, sieve->size)] & (1 << (hash % 8));
}
