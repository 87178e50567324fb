#include "model.h"

#include "bpe.h"
#include "options.h"
#include "tokens.h"
#include "unigram.h"
#include "vocabulary.h"
#include "wordpiece.h"

void model_load(void) {
  options_load();
  vocabulary_load();
  if (options.kind == BPE || options.kind == RANKS) bpe_load();
  if (options.kind == UNIGRAM) unigram_load();
}

// The twin of models/wordlevel.py.
static void tokenize_whole(Array word, Buffer *tokens) {
  u32 id = vocabulary_find(word);
  if (id == NONE) id = vocabulary_unknown_id(word);
  tokens_add(tokens, id, 0, word.length);
}

void model_tokenize(Array word, Buffer *tokens) {
  tokens->length = 0;
  switch (options.kind) {
    case BPE:
    case RANKS: bpe_tokenize(word, tokens); break;
    case UNIGRAM: unigram_tokenize(word, tokens); break;
    case WORDLEVEL: tokenize_whole(word, tokens); break;
    case WORDPIECE: wordpiece_tokenize(word, tokens); break;
  }
}
