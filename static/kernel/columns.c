#include "columns.h"

#include "host.h"
#include "options.h"
#include "reply.h"

enum { IDS, STARTS, ENDS, WORDS, MOST_COLUMNS };

static u32 column_count;
static u32 token_count;
static u32 word_count;
static u32 segment_base;
static Buffer rows;

// An added token, and Unigram's unknown, is spelt as the text that it stands for.
static Buffer spelt_places;
static Buffer spelt_ends;
static Buffer spelt_text;

void columns_begin(u32 count) {
  host_require(count == 0 || count == WORDS || count == MOST_COLUMNS);
  column_count = count;
  token_count = 0;
  word_count = 0;
  rows.length = 0;
  spelt_places.length = 0;
  spelt_ends.length = 0;
  spelt_text.length = 0;
}

void columns_begin_segment(u32 base) { segment_base = base; }

bool columns_is_at_start(const Piece *piece) {
  return segment_base == 0 && piece_origin(piece, 0) <= 0;
}

void columns_begin_word(void) { word_count++; }

static inline void add_row(const Piece *piece, Token token) {
  i32 first = piece_origin(piece, token.start);
  i32 last = piece_origin(piece, token.end - 1);
  u32 *row = buffer_extend(&rows, column_count);
  row[IDS] = token.id;
  row[STARTS] = segment_base + MAX(first, 0);
  row[ENDS] = segment_base + last + 1;
  if (column_count > WORDS) row[WORDS] = word_count - 1;
}

static void add_spelling(u32 place, Array text) {
  buffer_push(&spelt_places, place);
  buffer_append(&spelt_text, text);
  buffer_push(&spelt_ends, spelt_text.length);
}

void columns_add(const Piece *word, Tokens tokens) {
  for (u32 i = 0; column_count && i < tokens.count; i++) {
    Token token = tokens.at[i];
    if (token.id == options.unknown_id && options.kind == UNIGRAM) {
      add_spelling(token_count + i, array_slice(word->text, token.start, token.end));
    }
    add_row(word, token);
  }
  token_count += tokens.count;
}

void columns_add_whole(Piece piece, u32 id) {
  columns_begin_word();
  if (column_count) {
    add_spelling(token_count, piece.text);
    add_row(&piece, (Token){id, 0, piece.text.length});
  }
  token_count++;
}

u32 columns_token_count(void) { return token_count; }

void columns_reply(void) {
  if (!column_count) return;
  reply_add(buffer_view(&spelt_places));
  reply_add(buffer_view(&spelt_ends));
  reply_add(buffer_view(&spelt_text));
  for (u32 column = 0; column < column_count; column++) {
    u32 *values = reply_add_blank(token_count);
    for (u32 i = 0; i < token_count; i++) values[i] = rows.at[i * column_count + column];
  }
}
