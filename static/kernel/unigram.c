#include "unigram.h"

#include "hash.h"
#include "options.h"
#include "request.h"
#include "tokens.h"
#include "utf8.h"
#include "vocabulary.h"

// The best way found so far to a place in the word, by its last piece.
typedef struct {
  double total;
  u32 id;
  u32 start;
} Arrival;

static const u32 *scores;  // A double for each id, and a last one for an unknown character.

void unigram_load(void) {
  scores = request_take_exactly((options.id_count + 1) * WORDS_IN(double)).at;
}

static inline double score_of(u32 id) {
  double score;  // Copied, since the request aligns only to words.
  __builtin_memcpy(&score, scores + MIN(id, options.id_count) * WORDS_IN(double), sizeof score);
  return score;
}

static inline void arrive(Arrival *arrivals, u32 id, u32 start, u32 end) {
  double total = arrivals[start].total + score_of(id);
  bool is_best = arrivals[end].start == NONE || total > arrivals[end].total;
  if (is_best) arrivals[end] = (Arrival){total, id, start};
}

// Tries each entry that the word has at `start`. One character is a piece even if it is unknown.
NOINLINE static void leave_from(Arrival *arrivals, Array word, u32 start) {
  u32 hash = HASH_SEED;
  for (u32 end = start + 1; end <= word.length; end++) {
    hash = hash_step(hash, word.at[end - 1]);
    u32 id = vocabulary_find_joined(hash, (Array){}, array_slice(word, start, end));
    if (id != NONE || end == start + 1) arrive(arrivals, id, start, end);
    if (!vocabulary_may_begin_with(hash)) break;
  }
}

static void add_unknowns(Buffer *tokens, Array word, u32 start, u32 end) {
  Array run = array_slice(word, start, end);
  u32 id = vocabulary_find(run);
  if (id != NONE) {
    tokens_add(tokens, id, start, end);
  } else if (!vocabulary_has_bytes(run)) {
    tokens_add(tokens, vocabulary_unknown_id(run), start, end);
  } else {
    for (u32 at = 0; at < run.length; at++) {
      for (u32 i = 0; i < utf8_size(run.at[at]); i++) {
        tokens_add(tokens, vocabulary_byte_id(utf8_byte(run.at[at], i)), start, end);
      }
    }
  }
}

static void add_best_path(Buffer *tokens, Array word, const Arrival *arrivals) {
  static Buffer ends;
  for (u32 end = word.length; end > 0; end = arrivals[end].start) buffer_push(&ends, end);
  u32 done = 0;  // Unknowns wait from here, to be fused.
  while (ends.length) {
    u32 end = buffer_pop(&ends);
    Arrival piece = arrivals[end];
    if (piece.id == NONE || piece.id == options.unknown_id) continue;
    if (done < piece.start) add_unknowns(tokens, word, done, piece.start);
    tokens_add(tokens, piece.id, piece.start, end);
    done = end;
  }
  if (done < word.length) add_unknowns(tokens, word, done, word.length);
}

void unigram_tokenize(Array word, Buffer *tokens) {
  static Buffer room;
  Arrival *arrivals = buffer_reserve(&room, (word.length + 1ull) * WORDS_IN(Arrival));
  for (u32 at = 0; at <= word.length; at++) arrivals[at] = (Arrival){0, NONE, NONE};
  for (u32 start = 0; start < word.length; start++) leave_from(arrivals, word, start);
  add_best_path(tokens, word, arrivals);
}
