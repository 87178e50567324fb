#include "states.h"

#define RARE_SLOTS (1 << 15)

// A move for a character without a kind.
typedef struct {
  u32 state;
  u32 point;
  u32 move;
} RareMove;

Cache states_cache;
static RareMove rare_moves[RARE_SLOTS];

NOINLINE u32 states_intern(Array contents) {
  static const u32 unknown_moves[MOST_KINDS];
  if (!states_cache.slots) states_cache = cache_new(0);
  u32 *slot = cache_slot(&states_cache, contents);
  u32 state = cache_find(&states_cache, slot, contents);
  if (state) return state;
  u32 epoch = states_epoch();
  state = cache_add(&states_cache, slot, contents, (Array){unknown_moves, MOST_KINDS});
  if (states_epoch() != epoch) __builtin_memset(rare_moves, 0, sizeof rare_moves);
  return state;
}

static inline RareMove *slot_for(u32 state, u32 point) {
  return rare_moves + (state + point) % RARE_SLOTS;
}

void states_remember_move(u32 state, u32 kind, u32 point, u32 move) {
  if (kind != NO_KIND) {
    states_cache.store.at[state + kind] = move;
  } else {
    *slot_for(state, point) = (RareMove){state, point, move};
  }
}

u32 states_known_rare_move(u32 state, u32 point) {
  const RareMove *slot = slot_for(state, point);
  return slot->state == state && slot->point == point ? slot->move : UNKNOWN_MOVE;
}
