// WordPiece: the longest entry at each place, or one unknown. See models/wordpiece.py.
#include "kernel.h"

// Adds the longest entry from `start`, and returns its end: `start` itself if there is none.
static u32 add_longest(Array word, u32 start) {
  Array head = start ? prefix : (Array){};
  u32 hash = hash_array(HASH_SEED, head), best = NONE, best_end = start;
  for (u32 end = start + 1; end <= word.length; end++) {
    hash = hash_step(hash, word.at[end - 1]);
    if (!may_be_known(hash)) break;
    u32 id = find_hashed(hash, head, slice(word, start, end));
    if (id != NONE) best = id, best_end = end;
  }
  add_token(best, start, best_end);
  return best_end;
}

void match_word(Array word) {
  if (word.length <= model.longest_word)
    for (u32 start = 0, end; (end = add_longest(word, start)) > start; start = end)
      if (end == word.length) return;
  word_tokens.length = 0;
  add_token(unknown_for(word), 0, word.length);
}
