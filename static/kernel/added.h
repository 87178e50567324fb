// Finds added tokens in a text, leftmost and longest. The twin of pipeline/added_tokens.py.
#pragma once

#include "tokens.h"

#define OPENINGS 256

// The tokens are in the order of their texts, so those that begin alike stand together.
typedef struct {
  Array ids;
  const u32 *bounds;  // In `texts`: where each starts, and where the last ends.
  Array texts;
  bool may_open[OPENINGS];  // By the low bits of a character.
} Added;

void added_load(Added *added);

// The first from `start` on. After the last comes an empty one at the text's end.
Token added_find(const Added *added, Array text, u32 start);
