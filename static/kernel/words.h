// One word's tokens: from the cache of recent words, or else from the model.
#pragma once

#include "tokens.h"

// With an `alphabet`, the model sees the word spelt in bytes, which a known word need not be. The
// tokens last until the next call.
Tokens words_tokenize(Array word, const u32 *alphabet);
