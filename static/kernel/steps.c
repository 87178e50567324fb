// Segments to columns: each piece goes down the pre-tokenizer's steps, and each word to the model.
// See pipeline/pre_tokenizers/steps.py.
#include "kernel.h"

#define MOST_STEPS 64

enum { SPLIT, PREFIX, MARK_SPACES, SPELL_BYTES, COUNT_WORD, SPELL_FOR_MODEL, RUN_MODEL };
enum { ISOLATED, REMOVED, MERGED_WITH_PREVIOUS, MERGED_WITH_NEXT, CONTIGUOUS };
enum { IDS, STARTS, ENDS, WORDS, COLUMN_COUNT };

// An added token, or a normalized text. All its origins count from `base`.
typedef struct {
  u32 token, length, base, has_origins;
} Segment;

static Step steps[MOST_STEPS];
static Buffer rows, unknown_places, unknown_ends, unknown_text;
static u32 token_count, word_count, column_count, base;

void load_steps(void) {
  static const u32 argument_counts[] = {3, 2, 1, 256, 0, 256};
  Array kinds = take();
  require(kinds.length < MOST_STEPS);
  for (u32 i = 0; i < kinds.length; i++) {
    require(kinds.at[i] < RUN_MODEL);
    steps[i] = (Step){.kind = kinds.at[i], .arguments = take_exactly(argument_counts[kinds.at[i]])};
  }
  steps[kinds.length].kind = RUN_MODEL;
}

static inline void add_row(const Piece *piece, u32 id, u32 start, u32 end) {
  token_count++;
  if (!column_count) return;
  u32 *row = extend(&rows, column_count);
  row[IDS] = id;
  row[STARTS] = base + (origin(piece, start) < 0 ? 0 : origin(piece, start));
  row[ENDS] = base + origin(piece, end - 1) + 1;
  if (column_count > WORDS) row[WORDS] = word_count - 1;
}

static void run_model(const Piece *word, Step *spelling) {
  Array tokens = tokenize_word(word->text, spelling);
  if (!column_count) token_count += tokens.length / 3, tokens.length = 0;
  for (const u32 *token = tokens.at; token < tokens.at + tokens.length; token += 3) {
    if (token[0] == model.unknown && model.kind == UNIGRAM) {
      Array unknown = slice(word->text, token[1], token[2]);
      copy(extend(&unknown_text, unknown.length), unknown);
      push(&unknown_ends, unknown_text.length);
      push(&unknown_places, token_count);
    }
    add_row(word, token[0], token[1], token[2]);
  }
}

static void run_steps(Step *step, Piece piece);

static inline void pass_on(Step *step, const Piece *piece, u32 start, u32 end) {
  const u32 *origins = piece->origins ? piece->origins + start : 0;
  if (start < end)
    run_steps(step + 1, (Piece){slice(piece->text, start, end), origins, piece->first + start});
}

// The text is gaps and matches in turn. A word grows from `start` for as long as they join.
APART static void split(Step *step, const Piece *piece) {
  u32 behavior = step->arguments.at[1], start = 0, done = 0;
  bool inverts = step->arguments.at[2], after_match = false, is_first = true;
  Search *search = &step->search;
  begin_search(search, step->arguments.at[0], piece->text);
  for (bool found = true; found;) {
    found = next_match(search);
    u32 gap_end = found ? search->start : piece->text.length;
    for (u32 part = gap_end == done; part <= found; part++) {
      bool is_match = part != inverts;
      bool joins = behavior == MERGED_WITH_PREVIOUS ? is_match && !after_match
                   : behavior == MERGED_WITH_NEXT
                       ? after_match && !is_match
                       : behavior == CONTIGUOUS && is_match == after_match;
      if (!joins && !is_first) pass_on(step, piece, start, done), start = done;
      done = part ? search->end : gap_end;
      if (behavior == REMOVED && is_match) start = done;
      after_match = is_match, is_first = false;
    }
  }
  pass_on(step, piece, start, done);
}

static Piece prefixed(Step *step, Piece piece) {
  u32 character = step->arguments.at[0], only_first = step->arguments.at[1];
  if (piece.text.at[0] == character || (only_first && (base || origin(&piece, 0) > 0)))
    return piece;
  u32 length = piece.text.length + 1;
  u32 *text = room_for(&step->text, length), *origins = room_for(&step->origins, length);
  text[0] = character;
  copy(text + 1, piece.text);
  for (u32 at = 0; at < length; at++) origins[at] = origin(&piece, at - (at > 0));
  return (Piece){{text, length}, origins, 0};
}

static Piece with_spaces_marked(Step *step, Piece piece) {
  u32 *text = room_for(&step->text, piece.text.length);
  for (u32 at = 0; at < piece.text.length; at++)
    text[at] = piece.text.at[at] == ' ' ? step->arguments.at[0] : piece.text.at[at];
  piece.text.at = text;
  return piece;
}

Piece spelt_in_bytes(Step *step, Piece piece) {
  const u32 *alphabet = step->arguments.at;
  u32 *text = room_for(&step->text, 4ull * piece.text.length), length = 0;
  for (; length < piece.text.length && piece.text.at[length] < 0x80; length++)
    text[length] = alphabet[piece.text.at[length]];
  if (length == piece.text.length) return (Piece){{text, length}, piece.origins, piece.first};
  u32 *origins = room_for(&step->origins, 4ull * piece.text.length);
  length = 0;
  for (u32 at = 0; at < piece.text.length; at++) {
    u32 point = piece.text.at[at], size = utf8_size(point);
    for (u32 i = 0; i < size; i++, length++) {
      text[length] = alphabet[utf8_byte(point, size, i)];
      origins[length] = origin(&piece, at);
    }
  }
  return (Piece){{text, length}, origins, 0};
}

APART static void run_steps(Step *step, Piece piece) {
  for (;; step++) switch (step->kind) {
      case SPLIT: return split(step, &piece);
      case PREFIX: piece = prefixed(step, piece); break;
      case MARK_SPACES: piece = with_spaces_marked(step, piece); break;
      case SPELL_BYTES: piece = spelt_in_bytes(step, piece); break;
      case COUNT_WORD: word_count++; break;
      default: return run_model(&piece, step->kind == SPELL_FOR_MODEL ? step : 0);
    }
}

// The reply: the count of tokens after each segment, Unigram's unknowns, and the columns asked for.
APART void encode_segments(void) {
  column_count = take_exactly(1).at[0];
  require(column_count == 0 || column_count == WORDS || column_count == COLUMN_COUNT);
  Array table = take(), text = take(), origins = take();
  u32 segment_count = table.length / (sizeof(Segment) / sizeof(u32)), *counts = give(segment_count);
  rows.length = unknown_places.length = unknown_ends.length = unknown_text.length = 0;
  token_count = word_count = 0;
  for (u32 i = 0; i < segment_count; i++) {
    Segment segment = ((const Segment *)table.at)[i];
    require(segment.length && segment.length <= text.length);
    Piece piece = {slice(text, 0, segment.length), 0, 0};
    text = slice(text, segment.length, text.length);
    if (segment.has_origins) {
      require(segment.length <= origins.length);
      piece.origins = origins.at;
      origins = slice(origins, segment.length, origins.length);
    }
    base = segment.base;
    if (segment.token == NONE)
      run_steps(steps, piece);
    else
      word_count++, add_row(&piece, segment.token, 0, segment.length);
    counts[i] = token_count;
  }
  give_buffer(unknown_places);
  give_buffer(unknown_ends);
  give_buffer(unknown_text);
  for (u32 column = 0; column < column_count; column++) {
    u32 *values = give(token_count);
    for (u32 i = 0; i < token_count; i++) values[i] = rows.at[i * column_count + column];
  }
}
