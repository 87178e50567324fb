// The model's entries. The twin of models/base.py.
#pragma once

#include "array.h"

void vocabulary_load(void);

// The id of an entry, or NONE.
u32 vocabulary_find(Array text);

// The same for `head` followed by `rest`, given the hash of the two.
u32 vocabulary_find_joined(u32 hash, Array head, Array rest);

// False if no entry begins with the text of this hash. Only for Unigram and WordPiece.
bool vocabulary_may_begin_with(u32 hash);

// Fails, naming the text, if there is no unknown token.
u32 vocabulary_unknown_id(Array text);

// Whether byte fallback is on, and has a token for each byte of the text.
bool vocabulary_has_bytes(Array text);
u32 vocabulary_byte_id(u8 byte);
