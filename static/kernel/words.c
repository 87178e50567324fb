#include "words.h"

#include "cache.h"
#include "model.h"
#include "piece.h"

#define LONGEST_CACHED 64

static Cache recent;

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

Tokens words_tokenize(Array word, const u32 *alphabet) {
  if (word.length > LONGEST_CACHED) return tokens_in(run_model(word, alphabet));
  u32 place = cache_find(&recent, word);
  if (!place) place = cache_add(&recent, word, run_model(word, alphabet));
  return tokens_in(cache_value(&recent, place));
}
