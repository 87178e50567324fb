// What is particular to WebAssembly: its memory, its traps, and the three exported functions.
#include "kernel.h"

#define EXPORT(name) __attribute__((export_name(#name)))
#define PAGE 65536
#define SPARE_PAGES 16  // Growing is slow in a browser.
#define SHOWN_CHARACTERS 40

extern u8 __heap_base;
static u64 heap_end;
static u32 failure[1 + SHOWN_CHARACTERS], failure_length = 1;

void fail(Failure why, Array text) {
  text.length = MIN(text.length, SHOWN_CHARACTERS);
  failure[0] = why;
  copy(failure + 1, text);
  failure_length = 1 + text.length;
  __builtin_trap();
}

// Nothing is ever freed: buffers double and are reused, and Python drops a swollen instance.
void *enlarge(void *block, u64 old_size, u64 size) {
  if (!heap_end) heap_end = (uintptr_t)&__heap_base;
  bool is_last = block && (uintptr_t)block + old_size == heap_end;
  u64 start = is_last ? (uintptr_t)block : (heap_end + 15) & ~15ull;
  u64 pages = (start + size) / PAGE + 1, had = __builtin_wasm_memory_size(0);
  if (pages > INT32_MAX / PAGE ||
      (pages > had && __builtin_wasm_memory_grow(0, pages - had + SPARE_PAGES) == NONE))
    fail(NO_MEMORY, (Array){});
  heap_end = start + size;
  void *moved = (void *)(uintptr_t)start;
  if (!is_last) __builtin_memcpy(moved, block, old_size);
  return moved;
}

static u64 address_and_length(Array array) { return (u64)array.length << 32 | (uintptr_t)array.at; }

EXPORT(open) u32 *export_open(u32 length) { return open_request(length); }
// `open` makes room, so it can be left out for a request that fits where the last one stood.
EXPORT(answer) u64 export_answer(u32 operation, u32 length) {
  open_request(length);
  return address_and_length(answer(operation));
}
EXPORT(failure) u64 export_failure(void) {
  return address_and_length((Array){failure, failure_length});
}
