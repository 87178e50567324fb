#include "host.h"

#define PAGE 65536
#define MOST_PAGES (INT32_MAX / PAGE)
#define SPARE_PAGES 16  // Growing is slow in a browser.
#define MOST_DETAILS 40

extern u8 __heap_base;  // Set by the linker.
static u64 heap_end;
static u32 report[1 + MOST_DETAILS];
static u32 detail_count;

void host_fail(Failure failure, Array details) {
  detail_count = MIN(details.length, MOST_DETAILS);
  report[0] = failure;
  array_copy(report + 1, array_slice(details, 0, detail_count));
  __builtin_trap();
}

Array host_failure_report(void) { return (Array){report, 1 + detail_count}; }

static void move_heap_end(u64 end) {
  u64 needed = (end + SLACK) / PAGE + 1;
  u64 present = __builtin_wasm_memory_size(0);
  if (needed > MOST_PAGES) host_fail(NO_MEMORY, (Array){});
  if (needed > present) {
    u32 outcome = __builtin_wasm_memory_grow(0, needed - present + SPARE_PAGES);
    if (outcome == NONE) host_fail(NO_MEMORY, (Array){});
  }
  heap_end = end;
}

// Nothing is ever freed: buffers double and are reused, and Python drops a swollen instance.
void *host_enlarge(void *block, u64 old_size, u64 size) {
  if (!heap_end) heap_end = (uintptr_t)&__heap_base;
  bool is_last = block && (uintptr_t)block + old_size == heap_end;
  if (is_last) {
    move_heap_end((uintptr_t)block + size);
    return block;
  }
  u64 aligned = (heap_end + 15) & ~15ull;
  move_heap_end(aligned + size);
  return __builtin_memcpy((void *)(uintptr_t)aligned, block, old_size);
}
