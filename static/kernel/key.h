// Hashes and compares the keys of a cache, eight numbers at a time. Most words then take one round
// of the loop, whatever their length. It reads past a key's end, which host.h allows.
#pragma once

#include "array.h"

// Numbers that one SIMD instruction works on together, with C's own operators.
typedef u32 Four __attribute__((vector_size(16), aligned(4), may_alias));
typedef i32 SignedFour __attribute__((vector_size(16)));
typedef u64 Halves __attribute__((vector_size(16)));

// The four numbers from `at`, with zeros past the end.
static inline Four key_four(Array key, u32 at) {
  SignedFour are_inside = (SignedFour){0, 1, 2, 3} < (i32)(key.length - at);
  return *(const Four *)(key.at + at) & (Four)are_inside;
}

static inline u32 key_hash(Array key) {
  const Four odd = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F};
  Four mixed = {};
  for (u32 at = 0; at < key.length; at += 8) {
    mixed = (mixed ^ key_four(key, at)) * odd;
    mixed = (mixed ^ key_four(key, at + 4)) * odd;
  }
  Halves halves = (Halves)mixed;
  return (halves[0] ^ halves[1]) * 0x9E3779B97F4A7C15 >> 32;
}

static inline bool key_equal(Array one, Array other) {
  if (one.length != other.length) return false;
  Four difference = {};
  for (u32 at = 0; at < one.length; at += 8) {
    difference |= key_four(one, at) ^ key_four(other, at);
    difference |= key_four(one, at + 4) ^ key_four(other, at + 4);
  }
  Halves halves = (Halves)difference;
  return !(halves[0] | halves[1]);
}
