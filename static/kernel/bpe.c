#include "bpe.h"

#include "hash.h"
#include "host.h"
#include "merges.h"
#include "options.h"
#include "tokens.h"
#include "utf8.h"
#include "vocabulary.h"

#define NO_PAIR UINT64_MAX

// A token in the making, linked to its neighbours.
typedef struct {
  u32 id;
  u32 size;  // In bytes, from which the library works out spans.
  u32 previous;
  u32 next;
} Symbol;

// The merging of one word. `tree` is a tournament: leaf `count + n` holds the rank and the place of
// the pair at n, and each node above holds the lesser of its two children. So node 1 is the next
// merge, for a word of any length.
typedef struct {
  Array word;
  Symbol *symbols;
  u32 count;
  u64 *tree;
} Merging;

void bpe_load(void) {
  bool has_affixes = options_prefix.length || options_suffix.length;
  host_require(!(options.falls_back_to_bytes && has_affixes));
  merges_load();
}

static u32 find_with_affixes(Array word, u32 at) {
  static Buffer spelling;
  spelling.length = 0;
  if (at > 0) buffer_append(&spelling, options_prefix);
  buffer_push(&spelling, word.at[at]);
  if (at + 1 == word.length) buffer_append(&spelling, options_suffix);
  return vocabulary_find(buffer_view(&spelling));
}

static inline u32 character_id(Array word, u32 at) {
  static u32 known_ids[BASIC_PLANE];  // Counted from 1, so that 0 is not yet known.
  u32 point = word.at[at];
  if (point >= BASIC_PLANE || options_prefix.length || options_suffix.length) {
    return find_with_affixes(word, at);
  }
  if (!known_ids[point]) known_ids[point] = find_with_affixes(word, at) + 1;
  return known_ids[point] - 1;
}

static inline void add_symbol(Merging *merging, u32 id, u32 size) {
  u32 at = merging->count;
  merging->symbols[at] = (Symbol){id, size, at - 1, at + 1};
  merging->count++;
}

static inline void add_first_symbols(Merging *merging) {
  Array word = merging->word;
  u32 unknown_size = 0;  // An unknown waits, since the next may fuse with it.
  for (u32 at = 0; at < word.length; at++) {
    u32 id = character_id(word, at);
    u32 size = utf8_size(word.at[at]);
    bool is_known = id != NONE || options.kind == RANKS;
    if (!is_known && vocabulary_has_bytes(array_slice(word, at, at + 1))) {
      for (u32 i = 0; i < size; i++) {
        add_symbol(merging, vocabulary_byte_id(utf8_byte(word.at[at], i)), 1);
      }
      continue;
    }
    if (unknown_size && (is_known || !options.fuses_unknowns)) {
      add_symbol(merging, vocabulary_unknown_id(word), unknown_size);
      unknown_size = 0;
    }
    if (is_known) {
      add_symbol(merging, id, size);
    } else if (!options.drops_unknowns) {
      unknown_size += size;
    }
  }
  if (unknown_size) add_symbol(merging, vocabulary_unknown_id(word), unknown_size);
}

// The leaf for the symbol at `at` and the one after it.
static inline u64 pair_at(const Merging *merging, u32 at) {
  const Symbol *left = merging->symbols + at;
  if (left->next == merging->count) return NO_PAIR;
  const Symbol *right = merging->symbols + left->next;
  // With ranks, each character starts as one symbol, so places among the two are the same.
  Array text = options.kind == RANKS ? array_slice(merging->word, at, right->next) : (Array){};
  u32 rank = merges_rank(left->id, right->id, text);
  return rank == NONE ? NO_PAIR : ((u64)rank << 32) | at;
}

static inline void build_tree(const Merging *merging) {
  u64 *tree = merging->tree;
  for (u32 at = 0; at < merging->count; at++) tree[merging->count + at] = pair_at(merging, at);
  for (u32 node = merging->count - 1; node > 0; node--) {
    tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
  }
}

static inline void set_leaf(const Merging *merging, u32 at, u64 pair) {
  u64 *tree = merging->tree;
  u32 node = merging->count + at;
  tree[node] = pair;
  for (; node > 1; node /= 2) {
    u64 sibling = tree[node ^ 1];
    pair = MIN(pair, sibling);
    tree[node / 2] = pair;
  }
}

static inline void merge_best_pair(const Merging *merging) {
  u32 rank = merging->tree[1] >> 32;
  u32 at = (u32)merging->tree[1];
  Symbol *left = merging->symbols + at;
  Symbol *right = merging->symbols + left->next;
  set_leaf(merging, left->next, NO_PAIR);
  left->id = merges_merged_id(rank);
  left->size += right->size;
  left->next = right->next;
  if (left->next < merging->count) merging->symbols[left->next].previous = at;
  set_leaf(merging, at, pair_at(merging, at));
  if (at > 0) set_leaf(merging, left->previous, pair_at(merging, left->previous));
}

static inline void add_survivors(const Merging *merging, Buffer *tokens) {
  Array word = merging->word;
  u32 end = 0;
  u32 spare = 0;  // So many bytes of the character before `end` are in no token yet.
  for (u32 at = 0; at < merging->count; at = merging->symbols[at].next) {
    Symbol symbol = merging->symbols[at];
    if (symbol.id == NONE) host_fail(UNSPELLABLE, array_slice(word, at, at + 1));
    u32 start = spare ? end - 1 : end;
    for (; spare < symbol.size; end++) spare += utf8_size(word.at[end]);
    spare -= symbol.size;
    tokens_add(tokens, symbol.id, start, end);
  }
}

NOINLINE void bpe_tokenize(Array word, Buffer *tokens) {
  static Buffer symbols;
  static Buffer tree;
  u32 whole = options.ignores_merges ? vocabulary_find(word) : NONE;
  if (whole != NONE) {
    tokens_add(tokens, whole, 0, word.length);
    return;
  }
  u64 most_symbols = word.length;
  if (options.falls_back_to_bytes) {
    for (u32 at = 0; at < word.length; at++) most_symbols += utf8_size(word.at[at]) - 1;
  }
  Merging merging = {word, .symbols = buffer_reserve(&symbols, most_symbols * WORDS_IN(Symbol))};
  add_first_symbols(&merging);
  if (!merging.count) return;
  merging.tree = buffer_reserve(&tree, 2ull * merging.count * WORDS_IN(u64));
  build_tree(&merging);
  while (merging.tree[1] != NO_PAIR) merge_best_pair(&merging);
  add_survivors(&merging, tokens);
}
