// Rewrites each character by a table, and notes where the new ones come from. Python fills the
// table in, as texts bring characters that it lacks. See normalizers/character_map.py.
#include "kernel.h"

#define CODE_POINTS 0x110000
#define PAGE_SIZE 256

// A cell is UNSEEN, ASKED, or the place in `outputs` of a length and that many characters.
enum { UNSEEN, ASKED, FIRST_PLACE };

static u32 **tables[MOST_HANDLES];
static Buffer outputs;

static inline u32 *cell(u32 **table, u32 point) {
  require(point < CODE_POINTS);
  u32 **page = table + point / PAGE_SIZE;
  if (!*page) *page = allocate(PAGE_SIZE, sizeof(u32));
  return *page + point % PAGE_SIZE;
}

static void learn(u32 **table) {
  Array points = take(), lengths = take_exactly(points.length), text = take();
  if (!outputs.length) extend(&outputs, FIRST_PLACE);
  for (u32 i = 0; i < points.length; i++) {
    require(lengths.at[i] <= text.length);
    *cell(table, points.at[i]) = outputs.length;
    push(&outputs, lengths.at[i]);
    copy(extend(&outputs, lengths.at[i]), slice(text, 0, lengths.at[i]));
    text = slice(text, lengths.at[i], text.length);
  }
}

// The reply: the characters that the table lacks; if none, the new text and any moved origins.
APART void map_characters(void) {
  static Buffer lacking, origins;
  u32 handle = take_exactly(1).at[0];
  require(handle < MOST_HANDLES);
  if (!tables[handle]) tables[handle] = allocate(CODE_POINTS / PAGE_SIZE, sizeof(u32 *));
  learn(tables[handle]);
  Array text = take();
  u32 **table = tables[handle];
  u64 total = 0;
  lacking.length = 0;
  for (u32 at = 0; at < text.length; at++) {
    u32 *place = cell(table, text.at[at]);
    if (*place == UNSEEN) push(&lacking, text.at[at]), *place = ASKED;
    total += outputs.at[*place];
  }
  // Python may never answer, if it fails on one of them.
  for (u32 i = 0; i < lacking.length; i++) *cell(table, lacking.at[i]) = UNSEEN;
  give_buffer(lacking);
  if (lacking.length) return;
  u32 *from = room_for(&origins, total), *mapped = give(total), length = 0, moved = 0;
  for (u32 at = 0; at < text.length; at++) {
    const u32 *output = outputs.at + table[text.at[at] / PAGE_SIZE][text.at[at] % PAGE_SIZE];
    for (u32 i = 1; i <= output[0]; i++, length++)
      mapped[length] = output[i], from[length] = at, moved |= length ^ at;
  }
  origins.length = moved ? length : 0;
  give_buffer(origins);
}
