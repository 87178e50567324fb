// Writing the reply to Python: a row of arrays, each with its length in front.
#pragma once

#include "array.h"

void reply_begin(void);
void reply_add(Array array);

// Adds an array for the caller to fill in, before another is added.
u32 *reply_add_blank(u32 length);

Array reply_finish(void);
