// Sorts characters into kinds, as they turn up. A pattern cannot tell two of one kind apart, so
// a move that is known for one holds for the other.
#pragma once

#include "array.h"
#include "utf8.h"

#define MOST_KINDS 64
// Of a character that is not sorted yet, or never is: a rare one, or one of too many kinds.
#define NO_KIND 0

typedef struct {
  u8 of[BASIC_PLANE];
  u64 memberships[MOST_KINDS];  // For each kind, a bit for each set that holds its characters.
  u32 last;
} Kinds;

static inline u32 kinds_known(const Kinds *kinds, u32 point) {
  return point < BASIC_PLANE ? kinds->of[point] : NO_KIND;
}

// Notes the kind of a character of the basic plane, if there is room for it.
static inline void kinds_add(Kinds *kinds, u32 point, u64 membership) {
  u32 kind = NO_KIND + 1;
  while (kind <= kinds->last && kinds->memberships[kind] != membership) kind++;
  if (kind == MOST_KINDS) return;
  kinds->memberships[kind] = membership;
  kinds->last = MAX(kinds->last, kind);
  kinds->of[point] = kind;
}
