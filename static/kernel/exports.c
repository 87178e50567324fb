// The functions that the WebAssembly module exports.
#include "host.h"
#include "kernel.h"
#include "request.h"

#define EXPORT(name) __attribute__((export_name(name)))

// `answer` and `failure` leave their array here, since wasmtime is slow to hand Python a result.
static Array outcome;

EXPORT("outcome") const Array *exports_outcome(void) { return &outcome; }

// Where to write a request. One that is no longer can later be written at the same place.
EXPORT("open") u32 *exports_open(u32 length) { return request_make_room(length); }

EXPORT("answer") void exports_answer(void) { outcome = kernel_answer(); }

EXPORT("failure") void exports_failure(void) { outcome = host_failure_report(); }
