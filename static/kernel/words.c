#include "words.h"

#include "cache.h"
#include "columns.h"
#include "model.h"

#define LONGEST_CACHED 64
#define LARGEST_ENTRY 1024

static Cache recent;

void words_load(void) {
  model_load();
  recent = cache_new(CACHE_WORDS + LARGEST_ENTRY);
}

NOINLINE static Array run_model(Array word, const u32 *alphabet) {
  static Buffer tokens;
  static PieceRoom room;
  if (!alphabet) {
    model_tokenize(word, &tokens);
    return buffer_view(&tokens);
  }
  Piece spelt = piece_in_bytes((Piece){.text = word}, alphabet, &room);
  model_tokenize(spelt.text, &tokens);
  Token *end = (Token *)(tokens.at + tokens.length);
  for (Token *token = (Token *)tokens.at; token < end; token++) {
    token->start = piece_origin(&spelt, token->start);
    token->end = piece_origin(&spelt, token->end - 1) + 1;
  }
  return buffer_view(&tokens);
}

static inline Tokens tokens_of(Array word, u32 *slot, const u32 *alphabet) {
  if (word.length > LONGEST_CACHED) return tokens_in(run_model(word, alphabet));
  u32 place = cache_find(&recent, slot, word);
  if (!place) place = cache_add(&recent, slot, word, run_model(word, alphabet));
  return tokens_in(cache_value(&recent, place));
}

NOINLINE void words_tokenize(const Piece *whole, Spans words, const u32 *alphabet, bool are_whole) {
  const Piece piece = *whole;
  const Span *spans = words.at;
  const u32 count = words.count;
  u32 *slots[MOST_BATCHED];
  for (u32 i = 0; i < count; i++) {
    slots[i] = cache_slot(&recent, array_slice(piece.text, spans[i].start, spans[i].end));
  }
  for (u32 i = 0; i < count; i++) cache_prefetch(&recent, slots[i]);
  for (u32 i = 0; i < count; i++) {
    Piece word = piece_slice(&piece, spans[i].start, spans[i].end);
    if (are_whole) columns_begin_word();
    columns_add(&word, tokens_of(word.text, slots[i], alphabet));
  }
}
