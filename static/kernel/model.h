// The tokenizer's model, of whichever kind.
#pragma once

#include "buffer.h"

void model_load(void);

// Replaces what `tokens` holds with the tokens of a word.
void model_tokenize(Array word, Buffer *tokens);
