// The tokens of one word, as a model writes them into a buffer.
#pragma once

#include "buffer.h"

// The span counts the word's characters.
typedef struct {
  u32 id;
  u32 start;
  u32 end;
} Token;

typedef struct {
  const Token *at;
  u32 count;
} Tokens;

static inline void tokens_add(Buffer *tokens, u32 id, u32 start, u32 end) {
  Token *token = buffer_extend(tokens, WORDS_IN(Token));
  *token = (Token){id, start, end};
}

static inline Tokens tokens_in(Array words) {
  return (Tokens){(const Token *)words.at, words.length / WORDS_IN(Token)};
}
