// The number types and macros that every file uses.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;

#define NONE UINT32_MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define WORDS_IN(type) (sizeof(type) / sizeof(u32))

// Python knows each pattern and each character table by a number below this.
#define MOST_HANDLES 256

// A browser optimizes a function only between calls, so hot code must not melt into a long loop.
#define NOINLINE __attribute__((noinline))
