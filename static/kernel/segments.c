#include "segments.h"

#include "columns.h"
#include "host.h"
#include "reply.h"
#include "request.h"
#include "steps.h"

// An added token, a normalized text or a raw one.
typedef struct {
  u32 token_id;  // NONE for a text.
  u32 length;
  u32 base;  // Its origins count from here.
  u32 has_origins;
  u32 is_raw;
} Segment;

static Array take_front(Array *rest, u32 length) {
  host_require(length > 0 && length <= rest->length);
  Array front = array_slice(*rest, 0, length);
  *rest = array_slice(*rest, length, rest->length);
  return front;
}

NOINLINE void segments_encode(void) {
  columns_begin(request_take_number());
  Array table = request_take();
  Array texts = request_take();
  Array origins = request_take();
  const Segment *segments = (const Segment *)table.at;
  u32 segment_count = table.length / WORDS_IN(Segment);
  u32 *totals = reply_add_blank(segment_count);
  for (u32 i = 0; i < segment_count; i++) {
    Segment segment = segments[i];
    Piece piece = {.text = take_front(&texts, segment.length)};
    if (segment.has_origins) piece.origins = take_front(&origins, segment.length).at;
    columns_begin_segment(segment.base);
    if (segment.token_id == NONE) {
      steps_run(piece, segment.is_raw);
    } else {
      columns_add_whole(piece, segment.token_id);
    }
    totals[i] = columns_token_count();
  }
  columns_reply();
}
