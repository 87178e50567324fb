// Words to tokens: from the cache of recent words, or else from the model.
#pragma once

#include "piece.h"

// Most of a word's time is spent waiting for its entry in the cache, so words wait together.
#define MOST_BATCHED 64

void words_load(void);

// Adds the words' tokens to the columns. With an `alphabet`, the model sees each word spelt in
// bytes, which a known word need not be. Unless they `are_whole`, the spans are parts of one word.
void words_tokenize(const Piece *piece, Spans words, const u32 *alphabet, bool are_whole);
