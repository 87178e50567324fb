// Memory and failure. The fuzzer has its own host.c.
#pragma once

#include "array.h"

typedef enum { TRAPPED, NO_MEMORY, DAMAGED, UNSPELLABLE, TOO_SLOW } Failure;

// Ends the call. Python then reads the report, and starts a new instance.
_Noreturn void host_fail(Failure failure, Array details);

// The last failure, followed by its details.
Array host_failure_report(void);

// So many bytes after a block can be read, though they mean nothing.
#define SLACK 32

// The block may move. What is added is zero.
void *host_enlarge(void *block, u64 old_size, u64 size);

static inline void host_require(bool is_sound) {
  if (!is_sound) host_fail(DAMAGED, (Array){});
}

static inline void *host_allocate(u64 count, u64 size) {
  void *block = host_enlarge(0, 0, count * size);
  // It is zero already, but a new page that is read before it is written costs twice as much.
  return __builtin_memset(block, 0, count * size);
}
