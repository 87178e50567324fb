#include "states.h"

#define WIDE_SLOTS (1 << 15)

// A move for a character beyond ASCII.
typedef struct {
  u32 state;
  u32 point;
  u32 move;
} WideMove;

Cache states_cache;
static WideMove wide_moves[WIDE_SLOTS];

NOINLINE u32 states_intern(Array contents) {
  static const u32 unknown_moves[ASCII];
  if (!states_cache.slots) states_cache = cache_new(0);
  u32 *slot = cache_slot(&states_cache, contents);
  u32 state = cache_find(&states_cache, slot, contents);
  if (state) return state;
  u32 epoch = states_epoch();
  state = cache_add(&states_cache, slot, contents, (Array){unknown_moves, ASCII});
  if (states_epoch() != epoch) __builtin_memset(wide_moves, 0, sizeof wide_moves);
  return state;
}

static inline WideMove *slot_for(u32 state, u32 point) {
  return wide_moves + (state + point) % WIDE_SLOTS;
}

void states_remember_move(u32 state, u32 point, u32 move) {
  if (point < ASCII) {
    states_cache.store.at[state + point] = move;
  } else {
    *slot_for(state, point) = (WideMove){state, point, move};
  }
}

u32 states_known_wide_move(u32 state, u32 point) {
  const WideMove *slot = slot_for(state, point);
  return slot->state == state && slot->point == point ? slot->move : UNKNOWN_MOVE;
}
