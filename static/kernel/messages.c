// Reading the request and writing the reply.
#include "kernel.h"

static Buffer request, reply;
static u32 taken;

APART void grow(Buffer *buffer, u64 capacity) {
  if (capacity > INT32_MAX / sizeof(u32)) fail(NO_MEMORY, (Array){});
  if (capacity < 2ull * buffer->capacity) capacity = 2ull * buffer->capacity;
  capacity += capacity % 2;  // Some hold 64-bit numbers.
  buffer->at = enlarge(buffer->at, (u64)buffer->capacity * sizeof(u32), capacity * sizeof(u32));
  buffer->capacity = capacity;
}

u32 *open_request(u32 length) {
  request.length = reply.length = taken = 0;
  return extend(&request, length);
}

Array take(void) {
  require(taken < request.length && request.at[taken] < request.length - taken);
  Array array = {request.at + taken + 1, request.at[taken]};
  taken += 1 + array.length;
  return array;
}

Array take_exactly(u32 length) {
  Array array = take();
  require(array.length == length);
  return array;
}

// A copy that outlives the request.
Array kept(Array array) {
  u32 *lasting = allocate(array.length, sizeof(u32));
  copy(lasting, array);
  return (Array){lasting, array.length};
}

// Leaves a large request where it is for good, which spares a copy.
void keep_request(void) { request = (Buffer){}; }

// Room for the reply's next array. It moves when another is given.
u32 *give(u32 length) {
  push(&reply, length);
  return extend(&reply, length);
}

void give_buffer(Buffer buffer) { copy(give(buffer.length), (Array){buffer.at, buffer.length}); }

Array close_reply(void) { return (Array){reply.at, reply.length}; }
