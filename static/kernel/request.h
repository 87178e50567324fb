// Reading Python's request: the operation, then its arrays, each with its length in front.
#pragma once

#include "array.h"

// Where to write a request of up to so many words.
u32 *request_make_room(u32 length);

// Starts to read, and returns the operation.
u32 request_begin(void);

// The next array. It lasts until the next request.
Array request_take(void);
Array request_take_exactly(u32 length);
u32 request_take_number(void);

// The next array, as a copy that lasts for good.
Array request_take_copy(void);

// Makes all of this request last for good, which spares a large one the copy.
void request_keep(void);
