#include "wordpiece.h"

#include "hash.h"
#include "options.h"
#include "tokens.h"
#include "vocabulary.h"

// Its id is NONE if there is none.
static Token longest_entry(Array word, u32 start) {
  Array head = start > 0 ? options_prefix : (Array){};
  u32 hash = hash_array(HASH_SEED, head);
  Token longest = {NONE, start, start};
  for (u32 end = start + 1; end <= word.length; end++) {
    hash = hash_step(hash, word.at[end - 1]);
    if (!vocabulary_may_begin_with(hash)) break;
    u32 id = vocabulary_find_joined(hash, head, array_slice(word, start, end));
    if (id != NONE) longest = (Token){id, start, end};
  }
  return longest;
}

// Whether entries cover all of the word.
static bool add_entries(Array word, Buffer *tokens) {
  u32 start = 0;
  while (start < word.length) {
    Token token = longest_entry(word, start);
    if (token.id == NONE) return false;
    tokens_add(tokens, token.id, token.start, token.end);
    start = token.end;
  }
  return true;
}

void wordpiece_tokenize(Array word, Buffer *tokens) {
  if (word.length <= options.longest_word && add_entries(word, tokens)) return;
  tokens->length = 0;
  tokens_add(tokens, vocabulary_unknown_id(word), 0, word.length);
}
