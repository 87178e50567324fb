// Unigram: Viterbi's search for the best sum of scores. See models/unigram.py.
#include "kernel.h"

// The best way found so far to a place in the word, by its last piece.
typedef struct {
  double total;
  u32 id, start;
} Arrival;

static const u32 *scores;  // A double for each id, and a last one for an unknown character.
static Arrival *arrivals;

void load_scores(void) { scores = take_exactly(2 * (model.id_count + 1)).at; }

static inline void arrive(u32 id, u32 start, u32 end) {
  double score;
  __builtin_memcpy(&score, scores + 2 * MIN(id, model.id_count), sizeof score);
  double total = arrivals[start].total + score;
  if (arrivals[end].start == NONE || total > arrivals[end].total)
    arrivals[end] = (Arrival){total, id, start};
}

APART static void leave_from(Array word, u32 start) {
  u32 hash = HASH_SEED;
  for (u32 end = start + 1; end <= word.length; end++) {
    hash = hash_step(hash, word.at[end - 1]);
    bool may_go_on = may_be_known(hash);
    u32 id = may_go_on ? find_hashed(hash, (Array){}, slice(word, start, end)) : NONE;
    if (id != NONE || end == start + 1) arrive(id, start, end);
    if (!may_go_on) break;
  }
}

static void add_unknowns(Array word, u32 start, u32 end) {
  Array run = slice(word, start, end);
  u32 id = find(run);
  if (id != NONE || !has_bytes(run))
    return add_token(id == NONE ? unknown_for(run) : id, start, end);
  for (u32 at = 0; at < run.length; at++)
    for (u32 i = 0; i < utf8_size(run.at[at]); i++) add_token(byte_id(run.at[at], i), start, end);
}

void search_word(Array word) {
  static Buffer arrival_buffer, path;
  arrivals = room_for(&arrival_buffer, (word.length + 1ull) * 4);
  for (u32 at = 0; at <= word.length; at++) arrivals[at] = (Arrival){0, NONE, NONE};
  for (u32 start = 0; start < word.length; start++) leave_from(word, start);

  path.length = 0;
  for (u32 end = word.length; end; end = arrivals[end].start) push(&path, end);
  u32 done = 0;  // Unknowns wait from here, to be fused.
  while (path.length) {
    u32 end = path.at[--path.length];
    Arrival piece = arrivals[end];
    if (piece.id == NONE || piece.id == model.unknown) continue;
    if (done < piece.start) add_unknowns(word, done, piece.start);
    add_token(piece.id, piece.start, done = end);
  }
  if (done < word.length) add_unknowns(word, done, word.length);
}
