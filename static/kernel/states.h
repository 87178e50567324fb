// The DFA that searches build as they run: its states, and the moves known between them.
//
// A state is a number that stands for an array, which scan.c gives its meaning. A move is the
// next state, with a flag if a match ends before the character.
#pragma once

#include "cache.h"
#include "kinds.h"

#define UNKNOWN_MOVE 0
#define DEAD 1  // The state from which nothing matches.
#define ENDS_MATCH (1u << 31)

// A state is a place in this cache, and its value there is its move for each kind of character.
extern Cache states_cache;

// When there are too many states, all are forgotten and the epoch changes.
static inline u32 states_epoch(void) { return states_cache.epoch; }

u32 states_intern(Array contents);
static inline Array states_contents(u32 state) { return cache_key(&states_cache, state); }

static inline u32 states_target(u32 move) { return move & ~ENDS_MATCH; }

// Each state's moves stand at its number, in the order of the kinds. That for NO_KIND is unknown.
static inline const u32 *states_moves(void) { return states_cache.store.at; }

void states_remember_move(u32 state, u32 kind, u32 point, u32 move);
u32 states_known_rare_move(u32 state, u32 point);

static inline u32 states_known_move(u32 state, u32 kind, u32 point) {
  return kind == NO_KIND ? states_known_rare_move(state, point) : states_moves()[state + kind];
}
