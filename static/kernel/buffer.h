// A list of 32-bit words that grows. It moves when it does, so keep no pointer into it.
#pragma once

#include "array.h"

typedef struct {
  u32 *at;
  u32 length;
  u32 capacity;
} Buffer;

void buffer_grow(Buffer *buffer, u64 capacity);

// Its start, with room for so many words in all. The length stays as it is.
static inline void *buffer_reserve(Buffer *buffer, u64 words) {
  if (words > buffer->capacity) buffer_grow(buffer, words);
  return buffer->at;
}

// Adds so many words, for the caller to fill in.
static inline void *buffer_extend(Buffer *buffer, u32 words) {
  u32 old_length = buffer->length;
  buffer_reserve(buffer, (u64)old_length + words);
  buffer->length = old_length + words;
  return buffer->at + old_length;
}

static inline void buffer_push(Buffer *buffer, u32 word) {
  u32 *last = buffer_extend(buffer, 1);
  *last = word;
}

static inline u32 buffer_pop(Buffer *buffer) {
  buffer->length--;
  return buffer->at[buffer->length];
}

static inline void buffer_append(Buffer *buffer, Array words) {
  array_copy(buffer_extend(buffer, words.length), words);
}

static inline Array buffer_view(const Buffer *buffer) {
  return (Array){buffer->at, buffer->length};
}
