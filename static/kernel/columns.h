// Gathers the tokens of a request, and writes them to the reply as columns.
#pragma once

#include "piece.h"
#include "tokens.h"

// There are no columns for a bare count. Otherwise they are ids, starts, ends, and perhaps words.
void columns_begin(u32 count);

// The origins of the pieces that follow count from `base`.
void columns_begin_segment(u32 base);
bool columns_is_at_start(const Piece *piece);

void columns_begin_word(void);
void columns_add(const Piece *word, Tokens tokens);

// An added token, which is a word of its own.
void columns_add_whole(Piece piece, u32 id);

u32 columns_token_count(void);

// Adds the places, the ends and the text of the tokens with a spelling, and then the columns, if
// any.
void columns_reply(void);
