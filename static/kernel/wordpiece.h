// WordPiece: the longest entry at each place, or one unknown. The twin of models/wordpiece.py.
#pragma once

#include "buffer.h"

void wordpiece_tokenize(Array word, Buffer *tokens);
