// Code points to UTF-8 and back.
#pragma once

#include "base.h"

#define ASCII 0x80
#define BASIC_PLANE 0x10000
#define CODE_POINTS 0x110000

static inline u32 utf8_size(u32 point) {
  return 1 + (point >= ASCII) + (point >= 0x800) + (point >= 0x10000);
}

static inline u8 utf8_byte(u32 point, u32 index) {
  u32 size = utf8_size(point);
  if (size == 1) return point;
  u32 bits = point >> (6 * (size - 1 - index));
  if (index > 0) return 0x80 | (bits & 0x3F);
  u8 size_marker = 0xF00 >> size;
  return size_marker | bits;
}

// The code point at `*at`, which moves past it.
static inline u32 utf8_read(const u8 *bytes, u32 *at, u32 end) {
  u32 point = bytes[*at];
  *at += 1;
  if (point < ASCII) return point;
  point &= point < 0xE0 ? 0x1F : 0x0F;
  while (*at < end && (bytes[*at] & 0xC0) == 0x80) {
    point = (point << 6) | (bytes[*at] & 0x3F);
    *at += 1;
  }
  return point;
}
