// The three functions that the WebAssembly module exports.
#include "host.h"
#include "kernel.h"
#include "request.h"

#define EXPORT(name) __attribute__((export_name(name)))

static u64 length_and_address(Array array) {
  return ((u64)array.length << 32) | (uintptr_t)array.at;
}

// Where to write a request. One that is no longer can later be written at the same place.
EXPORT("open") u32 *exports_open(u32 length) { return request_make_room(length); }

EXPORT("answer") u64 exports_answer(void) { return length_and_address(kernel_answer()); }

EXPORT("failure") u64 exports_failure(void) { return length_and_address(host_failure_report()); }
