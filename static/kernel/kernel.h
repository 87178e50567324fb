// The inner loops of tokplay's core, as one freestanding WebAssembly module.
//
// tokplay_core/kernel/ is the other side. The Python that sends a request repeats the order of its
// enums and of its structs' fields.
#pragma once

#include "array.h"

// Does what the request asks, and returns the reply.
Array kernel_answer(void);
