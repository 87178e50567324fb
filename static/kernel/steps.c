#include "steps.h"

#include "added.h"
#include "columns.h"
#include "host.h"
#include "request.h"
#include "search.h"
#include "words.h"

#define MOST_STEPS 64

enum { SPLIT, PREFIX, MARK_SPACES, SPELL_BYTES, COUNT_WORD, SPELL_FOR_MODEL, CUT_ADDED, RUN_MODEL };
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
  Added added;
  PieceRoom room;
  Search search;
  Span words[MOST_BATCHED];  // Those that are cut, and not yet passed on.
} Step;

// A split reads its piece as gaps and matches. A word grows for as long as these parts join.
typedef struct {
  Step *step;
  const Piece *piece;
  u32 behavior;
  u32 word_count;
  u32 start;  // Of the word so far.
  u32 end;
  bool after_match;
} Cutting;

static Step steps[MOST_STEPS];
static u32 raw_step_count;  // So many of the first are only for a raw text.

void steps_load(void) {
  static const u32 argument_counts[] = {
      [SPLIT] = WORDS_IN(Split), [PREFIX] = WORDS_IN(Prefix),
      [MARK_SPACES] = 1,         [SPELL_BYTES] = 256,
      [COUNT_WORD] = 0,          [SPELL_FOR_MODEL] = 256,
  };
  Array kinds = request_take();
  raw_step_count = request_take_number();
  host_require(kinds.length < MOST_STEPS && raw_step_count <= kinds.length);
  for (u32 i = 0; i < kinds.length; i++) {
    u32 kind = kinds.at[i];
    host_require(kind < RUN_MODEL);
    steps[i].kind = kind;
    if (kind == CUT_ADDED) {
      added_load(&steps[i].added);
    } else {
      steps[i].arguments = request_take_exactly(argument_counts[kind]).at;
    }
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

NOINLINE static void pass_on(Step *next, const Piece *piece, Spans words) {
  if (is_model(next)) {
    words_tokenize(piece, words, next->alphabet, false);
  } else if (next->kind == COUNT_WORD && is_model(next + 1)) {
    words_tokenize(piece, words, next[1].alphabet, true);
  } else {
    for (u32 i = 0; i < words.count; i++) {
      run_from(next, piece_slice(piece, words.at[i].start, words.at[i].end));
    }
  }
}

static inline void pass_on_words(Cutting *cutting) {
  pass_on(cutting->step + 1, cutting->piece, (Spans){cutting->step->words, cutting->word_count});
  cutting->word_count = 0;
}

static inline void end_word(Cutting *cutting) {
  if (cutting->start == cutting->end) return;
  cutting->step->words[cutting->word_count] = (Span){cutting->start, cutting->end};
  cutting->word_count++;
  if (cutting->word_count == MOST_BATCHED) pass_on_words(cutting);
  cutting->start = cutting->end;
}

static inline void add_part(Cutting *cutting, u32 end, bool is_match) {
  if (!joins(cutting->behavior, cutting->after_match, is_match)) end_word(cutting);
  if (cutting->behavior == REMOVED && is_match) cutting->start = end;
  cutting->end = end;
  cutting->after_match = is_match;
}

NOINLINE static void split(Step *step, const Piece *piece) {
  bool inverts = step->split->inverts;
  Cutting cutting = {step, piece, .behavior = step->split->behavior};
  Search *search = &step->search;
  search_begin(search, step->split->handle, piece->text);
  for (Array found = search_more(search); found.length; found = search_more(search)) {
    if (cutting.end < found.at[0]) add_part(&cutting, found.at[0], inverts);
    for (u32 i = 1; i < found.length; i++) add_part(&cutting, found.at[i], !inverts);
  }
  if (cutting.end < piece->text.length) add_part(&cutting, piece->text.length, inverts);
  end_word(&cutting);
  pass_on_words(&cutting);
}

NOINLINE static void cut_added(Step *step, const Piece *piece) {
  u32 done = 0;
  while (done < piece->text.length) {
    Token token = added_find(&step->added, piece->text, done);
    if (done < token.start) run_from(step + 1, piece_slice(piece, done, token.start));
    if (token.start < token.end)
      columns_add_whole(piece_slice(piece, token.start, token.end), token.id);
    done = token.end;
  }
}

static void run_model(Step *step, const Piece *piece) {
  Span whole = {0, piece->text.length};
  words_tokenize(piece, (Spans){&whole, 1}, step->alphabet, false);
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
      case CUT_ADDED: cut_added(step, &piece); return;
      case SPLIT: split(step, &piece); return;
      default: run_model(step, &piece); return;
    }
  }
}

void steps_run(Piece piece, bool is_raw) {
  run_from(is_raw ? steps : steps + raw_step_count, piece);
}
