// A read-only view of 32-bit words. A text is an array of code points.
#pragma once

#include "base.h"

typedef struct {
  const u32 *at;
  u32 length;
} Array;

typedef struct {
  u32 start;
  u32 end;
} Span;

typedef struct {
  const Span *at;
  u32 count;
} Spans;

static inline Array array_slice(Array array, u32 start, u32 end) {
  return (Array){array.at + start, end - start};
}

static inline void array_copy(u32 *to, Array from) {
  for (u32 i = 0; i < from.length; i++) to[i] = from.at[i];
}
