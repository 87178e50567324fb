// The operations that Python can ask for.
#include "kernel.h"

enum { LOAD_PATTERN, FIND_SPANS, MAP_CHARACTERS, LOAD_TOKENIZER, ENCODE };

// A second or two of matching, beyond what the length of the text earns.
#define SPARE_FUEL 300000000

static void find_spans(void) {
  static Search search;
  static Buffer bounds;
  u32 pattern = take_exactly(1).at[0];
  begin_search(&search, pattern, take());
  bounds.length = 0;
  while (next_match(&search)) {
    push(&bounds, search.start);
    push(&bounds, search.end);
  }
  give_buffer(bounds);
}

Array answer(u32 operation) {
  static bool has_tokenizer;
  fuel = SPARE_FUEL;
  switch (operation) {
    case LOAD_PATTERN: load_pattern(); break;
    case FIND_SPANS: find_spans(); break;
    case MAP_CHARACTERS: map_characters(); break;
    case LOAD_TOKENIZER:
      require(!has_tokenizer);
      load_steps();
      load_model();
      keep_request();
      has_tokenizer = true;
      break;
    default: require(operation == ENCODE && has_tokenizer); encode_segments();
  }
  return close_reply();
}
