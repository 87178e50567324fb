// One word's tokens: from the cache of recent words, or else from the model.
#include "kernel.h"

#define SLOT_BITS 16
#define STORE_WORDS (1 << 20)
#define LONGEST_CACHED 64

typedef struct {
  u32 hash, place;
} Slot;

// At each place in the store: the word's length, the tokens' length, the word, and its tokens.
// Place 0 holds an empty word, which nothing equals. A full store starts over.
static Slot *slots;
static u32 *store, stored = 2;

void load_model(void) {
  load_vocabulary();
  if (model.kind == BPE || model.kind == RANKS) load_merges();
  if (model.kind == UNIGRAM) load_scores();
  slots = allocate(1 << SLOT_BITS, sizeof(Slot));
  store = allocate(STORE_WORDS, sizeof(u32));
}

APART static Array run_model(Array word) {
  word_tokens.length = 0;
  switch (model.kind) {
    case UNIGRAM: search_word(word); break;
    case WORDPIECE: match_word(word); break;
    case WORDLEVEL:
      add_token(find(word) == NONE ? unknown_for(word) : find(word), 0, word.length);
      break;
    default: merge_word(word);
  }
  return (Array){word_tokens.at, word_tokens.length};
}

static u32 put_in_store(Array word, Array tokens) {
  u32 size = 2 + word.length + tokens.length;
  if (stored + size > STORE_WORDS) {
    __builtin_memset(slots, 0, sizeof(Slot) << SLOT_BITS);
    stored = 2;
  }
  u32 *record = store + stored;
  record[0] = word.length, record[1] = tokens.length;
  copy(record + 2, word);
  copy(record + 2 + word.length, tokens);
  stored += size;
  return stored - size;
}

Array tokenize_word(Array word) {
  if (word.length > LONGEST_CACHED) return run_model(word);
  u32 hash = hash_array(HASH_SEED, word);
  Slot *slot = slots + (hash >> (32 - SLOT_BITS));
  const u32 *record = store + slot->place;
  if (slot->hash == hash && record[0] == word.length && starts_with(record + 2, word))
    return (Array){record + 2 + word.length, record[1]};
  Array tokens = run_model(word);
  u32 place = put_in_store(word, tokens);
  *slot = (Slot){hash, place};
  return tokens;
}
