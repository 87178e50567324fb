#include "kernel.h"

#include "characters.h"
#include "host.h"
#include "program.h"
#include "reply.h"
#include "request.h"
#include "scan.h"
#include "search.h"
#include "segments.h"
#include "steps.h"
#include "words.h"

enum { LOAD_PATTERN, FIND_SPANS, MAP_CHARACTERS, LOAD_TOKENIZER, ENCODE };

static bool has_tokenizer;

static void find_spans(void) {
  static Search search;
  static Buffer bounds;
  u32 handle = request_take_number();
  search_begin(&search, handle, request_take());
  bounds.length = 0;
  for (Array found = search_more(&search); found.length; found = search_more(&search)) {
    for (u32 i = 1; i < found.length; i++) buffer_append(&bounds, array_slice(found, i - 1, i + 1));
  }
  reply_add(buffer_view(&bounds));
}

static void load_tokenizer(void) {
  host_require(!has_tokenizer);
  steps_load();
  words_load();
  request_keep();
  has_tokenizer = true;
}

static void encode(void) {
  host_require(has_tokenizer);
  segments_encode();
}

Array kernel_answer(void) {
  scan_refuel();
  reply_begin();
  switch (request_begin()) {
    case LOAD_PATTERN: program_load(); break;
    case FIND_SPANS: find_spans(); break;
    case MAP_CHARACTERS: characters_map(); break;
    case LOAD_TOKENIZER: load_tokenizer(); break;
    case ENCODE: encode(); break;
    default: host_fail(DAMAGED, (Array){});
  }
  return reply_finish();
}
