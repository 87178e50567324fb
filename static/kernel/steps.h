// The pre-tokenizer's steps. The twin of pre_tokenizers/steps.py and splitters.py.
#pragma once

#include "piece.h"

void steps_load(void);

// Sends a piece down the steps, and adds the tokens of each word that comes out to the columns.
// A raw one first has its added tokens cut out, and is normalized.
void steps_run(Piece piece, bool is_raw);
