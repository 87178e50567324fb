#include "characters.h"

#include "buffer.h"
#include "host.h"
#include "reply.h"
#include "request.h"
#include "utf8.h"

#define PAGE_SIZE 256

// A cell is UNSEEN, ASKED, or the place in `outputs` of a length and that many characters.
enum { UNSEEN, ASKED, FIRST_PLACE };

typedef struct {
  u32 *pages[CODE_POINTS / PAGE_SIZE];
} Table;

static Table *tables[MOST_HANDLES];
static Buffer outputs;

static Table *table_for(u32 handle) {
  host_require(handle < MOST_HANDLES);
  if (!tables[handle]) tables[handle] = host_allocate(1, sizeof(Table));
  return tables[handle];
}

static inline u32 *cell_for(Table *table, u32 point) {
  host_require(point < CODE_POINTS);
  u32 **page = table->pages + point / PAGE_SIZE;
  if (!*page) *page = host_allocate(PAGE_SIZE, sizeof(u32));
  return *page + point % PAGE_SIZE;
}

static inline Array output_for(Table *table, u32 point) {
  u32 place = *cell_for(table, point);
  return (Array){outputs.at + place + 1, outputs.at[place]};
}

static void learn(Table *table) {
  Array points = request_take();
  Array lengths = request_take_exactly(points.length);
  Array text = request_take();
  if (!outputs.length) buffer_extend(&outputs, FIRST_PLACE);
  for (u32 i = 0; i < points.length; i++) {
    u32 length = lengths.at[i];
    host_require(length <= text.length);
    *cell_for(table, points.at[i]) = outputs.length;
    buffer_push(&outputs, length);
    buffer_append(&outputs, array_slice(text, 0, length));
    text = array_slice(text, length, text.length);
  }
}

// The text's characters that the table lacks, once each.
static Array find_lacking(Table *table, Array text) {
  static Buffer lacking;
  lacking.length = 0;
  for (u32 at = 0; at < text.length; at++) {
    u32 *cell = cell_for(table, text.at[at]);
    if (*cell != UNSEEN) continue;
    *cell = ASKED;
    buffer_push(&lacking, text.at[at]);
  }
  // Python may never answer, if it fails on one of them.
  for (u32 i = 0; i < lacking.length; i++) *cell_for(table, lacking.at[i]) = UNSEEN;
  return buffer_view(&lacking);
}

static void rewrite(Table *table, Array text) {
  static Buffer origin_buffer;
  u64 total = 0;
  for (u32 at = 0; at < text.length; at++) total += output_for(table, text.at[at]).length;
  u32 *origins = buffer_reserve(&origin_buffer, total);
  u32 *mapped = reply_add_blank(total);
  u32 length = 0;
  bool has_moved = false;
  for (u32 at = 0; at < text.length; at++) {
    Array output = output_for(table, text.at[at]);
    for (u32 i = 0; i < output.length; i++) {
      mapped[length] = output.at[i];
      origins[length] = at;
      has_moved |= length != at;
      length++;
    }
  }
  reply_add((Array){origins, has_moved ? length : 0});
}

NOINLINE void characters_map(void) {
  Table *table = table_for(request_take_number());
  learn(table);
  Array text = request_take();
  Array lacking = find_lacking(table, text);
  reply_add(lacking);
  if (!lacking.length) rewrite(table, text);
}
