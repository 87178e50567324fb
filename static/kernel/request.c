#include "request.h"

#include "buffer.h"
#include "host.h"

static Buffer room;
static Array unread;

u32 *request_make_room(u32 length) {
  room.length = 0;
  return buffer_extend(&room, length);
}

u32 request_begin(void) {
  host_require(room.length > 0);
  unread = array_slice(buffer_view(&room), 1, room.length);
  return room.at[0];
}

Array request_take(void) {
  host_require(unread.length > 0 && unread.at[0] < unread.length);
  u32 end = 1 + unread.at[0];
  Array array = array_slice(unread, 1, end);
  unread = array_slice(unread, end, unread.length);
  return array;
}

Array request_take_exactly(u32 length) {
  Array array = request_take();
  host_require(array.length == length);
  return array;
}

u32 request_take_number(void) { return request_take_exactly(1).at[0]; }

Array request_take_copy(void) {
  Array array = request_take();
  u32 *copy = host_allocate(array.length, sizeof(u32));
  array_copy(copy, array);
  return (Array){copy, array.length};
}

void request_keep(void) { room = (Buffer){}; }
