#include "steps.h"

#include "columns.h"
#include "host.h"
#include "request.h"
#include "search.h"
#include "words.h"

#define MOST_STEPS 64

enum { SPLIT, PREFIX, MARK_SPACES, SPELL_BYTES, COUNT_WORD, SPELL_FOR_MODEL, RUN_MODEL };
enum { ISOLATED, REMOVED, MERGED_WITH_PREVIOUS, MERGED_WITH_NEXT, CONTIGUOUS };

typedef struct {
  u32 handle;
  u32 behavior;
  u32 inverts;
} Split;

typedef struct {
  u32 character;
  u32 only_first;
} Prefix;

typedef struct {
  u32 kind;
  union {
    const u32 *arguments;
    const Split *split;
    const Prefix *prefix;
    const u32 *marker;
    const u32 *alphabet;
  };
  PieceRoom room;
  Search search;
  Batch words;
} Step;

// A split reads its piece as gaps and matches. A word grows for as long as these parts join.
typedef struct {
  Step *step;
  Batch *words;  // Those that are cut, and not yet passed on.
  u32 start;     // Of the word so far.
  u32 end;
  bool after_match;
} Cutting;

static Step steps[MOST_STEPS];

void steps_load(void) {
  static const u32 argument_counts[] = {
      [SPLIT] = WORDS_IN(Split), [PREFIX] = WORDS_IN(Prefix),
      [MARK_SPACES] = 1,         [SPELL_BYTES] = 256,
      [COUNT_WORD] = 0,          [SPELL_FOR_MODEL] = 256,
  };
  Array kinds = request_take();
  host_require(kinds.length < MOST_STEPS);
  for (u32 i = 0; i < kinds.length; i++) {
    u32 kind = kinds.at[i];
    host_require(kind < RUN_MODEL);
    steps[i].kind = kind;
    steps[i].arguments = request_take_exactly(argument_counts[kind]).at;
  }
  steps[kinds.length].kind = RUN_MODEL;
}

static void run_from(Step *step, Piece piece);

static inline bool joins(u32 behavior, bool after_match, bool is_match) {
  switch (behavior) {
    case MERGED_WITH_PREVIOUS: return is_match && !after_match;
    case MERGED_WITH_NEXT: return after_match && !is_match;
    case CONTIGUOUS: return is_match == after_match;
    default: return false;
  }
}

static bool is_model(const Step *step) {
  return step->kind == SPELL_FOR_MODEL || step->kind == RUN_MODEL;
}

NOINLINE static void pass_on(Step *next, Batch *words) {
  if (is_model(next)) {
    words_tokenize(words, next->alphabet, false);
  } else if (next->kind == COUNT_WORD && is_model(next + 1)) {
    words_tokenize(words, next[1].alphabet, true);
  } else {
    for (u32 i = 0; i < words->count; i++) {
      run_from(next, piece_slice(words->piece, words->spans[i].start, words->spans[i].end));
    }
  }
  words->count = 0;
}

static inline void end_word(Cutting *cutting) {
  if (cutting->start == cutting->end) return;
  Batch *words = cutting->words;
  words->spans[words->count] = (Span){cutting->start, cutting->end};
  words->count++;
  if (words->count == MOST_BATCHED) pass_on(cutting->step + 1, words);
  cutting->start = cutting->end;
}

static inline void add_part(Cutting *cutting, u32 end, bool is_match) {
  u32 behavior = cutting->step->split->behavior;
  if (!joins(behavior, cutting->after_match, is_match)) end_word(cutting);
  if (behavior == REMOVED && is_match) cutting->start = end;
  cutting->end = end;
  cutting->after_match = is_match;
}

static Batch *empty_batch(Step *step, const Piece *piece) {
  step->words.piece = piece;
  step->words.count = 0;
  return &step->words;
}

NOINLINE static void split(Step *step, const Piece *piece) {
  bool inverts = step->split->inverts;
  Cutting cutting = {.step = step, .words = empty_batch(step, piece)};
  Search *search = &step->search;
  search_begin(search, step->split->handle, piece->text);
  while (search_next(search)) {
    if (cutting.end < search->start) add_part(&cutting, search->start, inverts);
    add_part(&cutting, search->end, !inverts);
  }
  if (cutting.end < piece->text.length) add_part(&cutting, piece->text.length, inverts);
  end_word(&cutting);
  pass_on(step + 1, cutting.words);
}

static void run_model(Step *step, const Piece *piece) {
  Batch *word = empty_batch(step, piece);
  word->spans[0] = (Span){0, piece->text.length};
  word->count = 1;
  words_tokenize(word, step->alphabet, false);
}

static Piece prefixed(Step *step, Piece piece) {
  if (piece.text.at[0] == step->prefix->character) return piece;
  if (step->prefix->only_first && !columns_is_at_start(&piece)) return piece;
  return piece_with_prefix(piece, step->prefix->character, &step->room);
}

NOINLINE static void run_from(Step *step, Piece piece) {
  for (;; step++) {
    switch (step->kind) {
      case PREFIX: piece = prefixed(step, piece); break;
      case MARK_SPACES: piece = piece_with_spaces_marked(piece, *step->marker, &step->room); break;
      case SPELL_BYTES: piece = piece_in_bytes(piece, step->alphabet, &step->room); break;
      case COUNT_WORD: columns_begin_word(); break;
      case SPLIT: split(step, &piece); return;
      default: run_model(step, &piece); return;
    }
  }
}

void steps_run(Piece piece) { run_from(steps, piece); }
