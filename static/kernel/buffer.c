#include "buffer.h"

#include "host.h"

NOINLINE void buffer_grow(Buffer *buffer, u64 capacity) {
  if (capacity > INT32_MAX / sizeof(u32)) host_fail(NO_MEMORY, (Array){});
  capacity = MAX(capacity, 2ull * buffer->capacity);
  capacity += capacity % 2;  // Some hold 64-bit numbers.
  u64 old_size = (u64)buffer->capacity * sizeof(u32);
  buffer->at = host_enlarge(buffer->at, old_size, capacity * sizeof(u32));
  buffer->capacity = capacity;
}
