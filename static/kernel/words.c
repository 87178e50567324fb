// One word's tokens: from the cache of recent words, or else from the model.
#include "kernel.h"

#define LONGEST_CACHED 64

static Cache words;

void load_model(void) {
  load_vocabulary();
  if (model.kind == BPE || model.kind == RANKS) load_merges();
  if (model.kind == UNIGRAM) load_scores();
  grow(&words.store, CACHE_WORDS + 1024);  // At once, since growing by steps would copy it.
}

APART static Array run_model(Array word, Step *spelling) {
  Piece spelt = {word, 0, 0};
  if (spelling) spelt = spelt_in_bytes(spelling, spelt), word = spelt.text;
  word_tokens.length = 0;
  switch (model.kind) {
    case UNIGRAM: search_word(word); break;
    case WORDPIECE: match_word(word); break;
    case WORDLEVEL:
      add_token(find(word) == NONE ? unknown_for(word) : find(word), 0, word.length);
      break;
    default: merge_word(word);
  }
  for (u32 *token = word_tokens.at; token < word_tokens.at + word_tokens.length; token += 3)
    token[1] = origin(&spelt, token[1]), token[2] = origin(&spelt, token[2] - 1) + 1;
  return (Array){word_tokens.at, word_tokens.length};
}

// A last step that spells bytes is left to this, so that a known word need not be spelt.
Array tokenize_word(Array word, Step *spelling) {
  if (word.length > LONGEST_CACHED) return run_model(word, spelling);
  u32 place = look_up(&words, word);
  return value_at(&words, place ? place : remember(&words, word, run_model(word, spelling)));
}
