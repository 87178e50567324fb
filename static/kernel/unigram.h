// Unigram: Viterbi's search for the best sum of scores. The twin of models/unigram.py.
#pragma once

#include "buffer.h"

void unigram_load(void);
void unigram_tokenize(Array word, Buffer *tokens);
