// Byte-pair merging, by a list of merges or by tiktoken's ranks. See models/bpe.py and ranks.py.
#include "kernel.h"

#define RECENT_BITS 15
#define PLANE 0x10000
#define NO_PAIR UINT64_MAX

typedef struct {
  u32 id, size, previous, next;  // The size is in bytes, from which the library works out spans.
} Symbol;

typedef struct {
  u32 left, right, rank;
} Pair;

static Array merged;
static Pair *slots;   // Here ranks count from 1, so that 0 is a free slot.
static Pair *recent;  // Small enough to stay in the processor's cache.
static u32 slot_count;
static Buffer symbol_buffer, tree_buffer;
static Symbol *symbols;
static u32 count, known_ids[PLANE];  // By character, and counted from 1.

// A tournament: leaf `count + n` holds the rank and place of the pair at n, and each node above
// holds the lesser of its two children. So node 1 is the next merge, for a word of any length.
static u64 *tree;

static inline u32 hash_pair(u32 left, u32 right) {
  return hash_step(hash_step(HASH_SEED, left), right);
}

APART static Pair *slot_for(u32 left, u32 right) {
  Pair *slot = slots + scaled(hash_pair(left, right), slot_count);
  while (slot->rank && (slot->left != left || slot->right != right))
    if (++slot == slots + slot_count) slot = slots;
  return slot;
}

void load_merges(void) {
  Array lefts = take(), rights = take_exactly(lefts.length);
  merged = take_exactly(lefts.length);
  require(!(model.falls_back_to_bytes && (prefix.length || suffix.length)));
  slots = allocate(slot_count = merged.length * 3 / 2 + 16, sizeof(Pair));
  for (u32 rank = 0; rank < merged.length; rank++) {
    for (u32 next = rank; rank % BATCH == 0 && next < MIN(rank + BATCH, merged.length); next++)
      touch(slots + scaled(hash_pair(lefts.at[next], rights.at[next]), slot_count));
    require(merged.at[rank] < model.id_count);
    make_known(hash_pair(lefts.at[rank], rights.at[rank]));
    *slot_for(lefts.at[rank], rights.at[rank]) = (Pair){lefts.at[rank], rights.at[rank], rank + 1};
  }
  recent = allocate(1u << RECENT_BITS, sizeof(Pair));
  __builtin_memset(recent, 0xFF, sizeof(Pair) << RECENT_BITS);
}

static inline u64 pair_at(Array word, u32 at) {
  u32 next = symbols[at].next;
  if (next == count) return NO_PAIR;
  u32 left = symbols[at].id, right = symbols[next].id;
  Pair *pair = recent + (hash_pair(left, right) >> (32 - RECENT_BITS));
  // Ranks may lack a byte, whose id then says nothing about its text.
  if (pair->left != left || pair->right != right || left == NONE || right == NONE) {
    *pair = (Pair){left, right, NONE};
    if (model.kind == RANKS)
      pair->rank = find(slice(word, at, symbols[next].next));
    else if (may_be_known(hash_pair(left, right)))
      pair->rank = slot_for(left, right)->rank - 1;
  }
  return pair->rank == NONE ? NO_PAIR : (u64)pair->rank << 32 | at;
}

static inline void enter(u32 at, u64 pair) {
  u32 node = count + at;
  for (tree[node] = pair; node > 1; node /= 2) tree[node / 2] = pair = MIN(pair, tree[node ^ 1]);
}

static void add_symbol(u32 id, u32 size) {
  *(Symbol *)extend(&symbol_buffer, 4) = (Symbol){id, size, count - 1, count + 1};
  count++;
}

static u32 symbol_id(Array word, u32 at) {
  static Buffer spelling;
  u32 point = word.at[at];
  if (point < PLANE && !prefix.length && !suffix.length)
    return (known_ids[point] = known_ids[point] ?: find(slice(word, at, at + 1)) + 1) - 1;
  Array head = at ? prefix : (Array){}, rest = slice(word, at, at + 1);
  if (suffix.length && at + 1 == word.length) {
    u32 *last = room_for(&spelling, 1ull + suffix.length);
    last[0] = point;
    copy(last + 1, suffix);
    rest = (Array){last, 1 + suffix.length};
  }
  return find_hashed(hash_array(hash_array(HASH_SEED, head), rest), head, rest);
}

static void start_symbols(Array word) {
  u32 unknown_size = 0;  // Of the unknown that waits to be written.
  symbol_buffer.length = count = 0;
  for (u32 at = 0; at < word.length; at++) {
    u32 id = symbol_id(word, at), size = utf8_size(word.at[at]);
    bool is_known = id != NONE || model.kind == RANKS;
    if (!is_known && has_bytes(slice(word, at, at + 1))) {
      for (u32 i = 0; i < size; i++) add_symbol(byte_id(word.at[at], i), 1);
      continue;
    }
    if (unknown_size && (is_known || !model.fuses_unknowns)) {
      add_symbol(unknown_for(word), unknown_size);
      unknown_size = 0;
    }
    if (is_known)
      add_symbol(id, size);
    else if (!model.drops_unknowns)
      unknown_size += size;
  }
  if (unknown_size) add_symbol(unknown_for(word), unknown_size);
  symbols = (Symbol *)symbol_buffer.at;
}

static void merge_once(Array word) {
  u32 rank = tree[1] >> 32, at = (u32)tree[1];
  Symbol *left = symbols + at, *right = symbols + left->next;
  enter(left->next, NO_PAIR);
  left->id = model.kind == RANKS ? rank : merged.at[rank];
  left->size += right->size;
  left->next = right->next;
  if (left->next < count) symbols[left->next].previous = at;
  enter(at, pair_at(word, at));
  if (at) enter(left->previous, pair_at(word, left->previous));
}

static void add_survivors(Array word) {
  u32 start = 0, end = 0, spare = 0;  // `spare` bytes of the character before `end` are left.
  for (u32 at = 0; at < count; at = symbols[at].next) {
    if (symbols[at].id == NONE) fail(UNSPELLABLE, slice(word, at, at + 1));
    start = end - (spare > 0);
    while (spare < symbols[at].size) spare += utf8_size(word.at[end++]);
    spare -= symbols[at].size;
    add_token(symbols[at].id, start, end);
  }
}

void merge_word(Array word) {
  u32 whole = model.ignores_merges ? find(word) : NONE;
  if (whole != NONE) return add_token(whole, 0, word.length);
  start_symbols(word);
  if (!count) return;
  tree = room_for(&tree_buffer, 4ull * count);
  for (u32 at = 0; at < count; at++) tree[count + at] = pair_at(word, at);
  for (u32 node = count - 1; node; node--) tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
  while (tree[1] != NO_PAIR) merge_once(word);
  add_survivors(word);
}
