// Byte-pair merging. The twin of models/merging.py, bpe.py and ranks.py.
#pragma once

#include "buffer.h"

void bpe_load(void);
void bpe_tokenize(Array word, Buffer *tokens);
