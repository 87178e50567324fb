#include "reply.h"

#include "buffer.h"

static Buffer reply;

void reply_begin(void) { reply.length = 0; }

void reply_add(Array array) { array_copy(reply_add_blank(array.length), array); }

u32 *reply_add_blank(u32 length) {
  buffer_push(&reply, length);
  return buffer_extend(&reply, length);
}

Array reply_finish(void) { return buffer_view(&reply); }
