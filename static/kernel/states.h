// The DFA that searches build as they run: its states, and the moves known between them.
//
// A state is a number that stands for an array, which search.c gives its meaning. A move is twice
// the next state, plus 1 if a match ends before the character.
#pragma once

#include "cache.h"
#include "utf8.h"

#define DEAD 1  // The state from which nothing matches.
#define UNKNOWN_MOVE 0

// A state is a place in this cache, and its value there is its moves for ASCII.
extern Cache states_cache;

// When there are too many states, all are forgotten and the epoch changes.
static inline u32 states_epoch(void) { return states_cache.epoch; }

u32 states_intern(Array contents);
static inline Array states_contents(u32 state) { return cache_key(&states_cache, state); }

static inline u32 states_move(u32 target, bool ends_match) { return 2 * target + ends_match; }
static inline u32 states_target(u32 move) { return move / 2; }
static inline bool states_ends_match(u32 move) { return move % 2; }

void states_remember_move(u32 state, u32 point, u32 move);
u32 states_known_wide_move(u32 state, u32 point);

static inline u32 states_known_move(u32 state, u32 point) {
  if (point < ASCII) return states_cache.store.at[state + point];
  return states_known_wide_move(state, point);
}
