// Loads the programs of tokplay_core/regex/program.py, and finds their matches.
//
// A scan follows all the ways through a program at once, in order of preference. A state is that
// list of ways, and a bit for each set of a look-behind that holds the character just taken. Where
// a character leads from a state is worked out once, and then looked up.
#include "kernel.h"

#define END_OF_TEXT 0x110000
#define ASCII 0x80
#define DEAD 1  // The state with no ways left. The others are places in `states`.
#define MOVE_SLOTS (1 << 15)
#define DEEPEST 128
#define FUEL_PER_CHARACTER 256
#define FUEL_PER_INSTRUCTION 4
#define STRIDE 32
#define MARKS_PER_STRIDE 8

enum { MATCH, ONE, FORK, PEEK, PEEK_BACK, LOOK, ATOMIC };

// `subject` is a set, or for the last two a body, which is run from `back` places behind. Each goes
// on at `first`. The three tests go to `second` on failure, and a FORK tries that next.
typedef struct {
  u32 operation, first, second, subject, back;
  Array bounds;  // The starts and ends of the set's ranges, in turn.
  u64 visit;
  u32 states[2],
      epochs[2];  // For a scan that starts here, and for one that starts a character before.
} Instruction;

typedef struct Pattern {
  u32 entry, behind_count;  // So many of its first sets are those of PEEK_BACK.
  Array *sets;
} Pattern;

// `to` is twice the next state, plus 1 if a match ends before `point`. For ASCII, a state has a row
// of these itself, in which 0 is not yet known.
typedef struct {
  u32 from, point, to;
} Move;

static Buffer program, pending, onward;
static Pattern patterns[MOST_HANDLES];
static Cache states;
static Move moves[MOVE_SLOTS];
i64 fuel;

#define SIZE (sizeof(Instruction) / sizeof(u32))
static inline Instruction *instruction(u32 index) { return (Instruction *)program.at + index; }

void load_pattern(void) {
  Array head = take_exactly(4), code = take();
  u32 handle = head.at[0], entry = head.at[1], set_count = head.at[2];
  u32 length = code.length / 5, base = program.length / SIZE;
  require(handle < MOST_HANDLES && entry < length && head.at[3] <= MIN(set_count, 32));
  Array *sets = allocate(set_count, sizeof(Array));
  for (u32 i = 0; i < set_count; i++) sets[i] = kept(take());
  for (const u32 *word = code.at; word < code.at + 5 * length; word += 5) {
    bool has_set = word[0] < LOOK;
    require(word[1] < length && word[2] < length && word[3] < (has_set ? set_count : length));
    Instruction *next = (Instruction *)extend(&program, SIZE);
    next->operation = word[0], next->first = base + word[1], next->second = base + word[2];
    next->subject = has_set ? word[3] : base + word[3], next->back = word[4],
    next->bounds = sets[word[3] * has_set];
  }
  patterns[handle] = (Pattern){base + entry, head.at[3], sets};
}

static bool accepts(Array bounds, u32 point) {
  u32 low = 0, high = bounds.length;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (bounds.at[middle] <= point)
      low = middle + 1;
    else
      high = middle;
  }
  return low % 2 && point != END_OF_TEXT;
}

// A way is an instruction, and how many characters an atomic group has yet to pass before it.
static void add_way(Buffer *ways, u32 index, u32 wait) { push(ways, index), push(ways, wait); }

// The state of the ways in `onward` from `first`, which it takes off.
APART static u32 state_of(u32 first, u32 behind) {
  static const u32 blank_row[ASCII];
  if (onward.length == first) return DEAD;
  push(&onward, behind);
  Array ways = {onward.at + first, onward.length - first};
  onward.length = first;
  u32 epoch = states.epoch, state = look_up(&states, ways);
  if (!state) state = remember(&states, ways, (Array){blank_row, ASCII});
  if (states.epoch != epoch) __builtin_memset(moves, 0, sizeof moves);
  return state;
}

static inline u32 first_state(u32 index, bool waits) {
  Instruction *entry = instruction(index);
  if (!entry->states[waits] || entry->epochs[waits] != states.epoch) {
    add_way(&onward, index, waits);
    entry->states[waits] = state_of(onward.length - 2, 0), entry->epochs[waits] = states.epoch;
  }
  return entry->states[waits];
}

static inline Move *move_for(u32 from, u32 point) { return moves + (from + point) % MOVE_SLOTS; }

static u32 scan(Search *search, u32 entry, u32 at, u32 depth);

// Follows each way until it takes the character. A match ends all the less preferred ones.
APART static u32 work_out(Search *search, u32 from, u32 point, u32 at, u32 depth) {
  static u64 visits;
  u64 visit = ++visits;
  u32 bottom = pending.length, first = onward.length, epoch = states.epoch;
  bool matches = false, holds_anywhere = true;
  Array ways = key_at(&states, from);
  u32 behind = ways.at[--ways.length], taken = 0;
  for (u32 i = 0; i < search->pattern->behind_count; i++)
    taken |= (u32)accepts(search->pattern->sets[i], point) << i;
  for (u32 i = ways.length; i; i -= 2) add_way(&pending, ways.at[i - 2], ways.at[i - 1]);
  while (pending.length > bottom && !matches) {
    if ((fuel -= FUEL_PER_INSTRUCTION) < 0) fail(TOO_SLOW, (Array){&search->handle, 1});
    u32 wait = pending.at[--pending.length], index = pending.at[--pending.length];
    Instruction *now = instruction(index);
    if (wait && point != END_OF_TEXT) add_way(&onward, index, wait - 1);
    if (wait || now->visit == visit) continue;
    now->visit = visit;
    bool holds = now->operation == PEEK_BACK ? behind >> now->subject % 32 & 1
                                             : now->operation < LOOK && accepts(now->bounds, point);
    u32 end = holds ? at : NONE;
    if (now->operation >= LOOK) {
      if (at >= now->back) end = scan(search, now->subject, at - now->back, depth + 1);
      holds_anywhere = false;
    }
    switch (now->operation) {
      case MATCH: matches = true; break;
      case ONE:
        if (end != NONE) add_way(&onward, now->first, 0);
        break;
      case ATOMIC:
        if (end != NONE) add_way(&pending, now->first, end - at);
        break;
      case FORK: add_way(&pending, now->second, 0), add_way(&pending, now->first, 0); break;
      default: add_way(&pending, end == NONE ? now->second : now->first, 0);
    }
  }
  pending.length = bottom;
  u32 to = 2 * state_of(first, taken) + matches;
  if (!holds_anywhere || states.epoch != epoch) return to;
  if (point < ASCII) return states.store.at[from + point] = to;
  return (*move_for(from, point) = (Move){from, point, to}).to;
}

static inline u32 known_move(u32 from, u32 point) {
  if (point < ASCII) return states.store.at[from + point];
  const Move *move = move_for(from, point);
  return move->from == from && move->point == point ? move->to : 0;
}

// A long scan leaves marks: its state, and the place in `ends` of its result. A later scan that
// comes by in the same state can take that result, which makes nearly any pattern linear.
APART static u32 *mark_for(Search *search, u32 state, u32 at) {
  if (search->epoch != states.epoch) {
    u64 words = 2ull * MARKS_PER_STRIDE * (search->text.length / STRIDE + 1);
    __builtin_memset(room_for(&search->marks, words), 0, words * sizeof(u32));
    search->epoch = states.epoch, fuel -= words;
  }
  if (fuel < 0) fail(TOO_SLOW, (Array){&search->handle, 1});
  u32 choice = scaled(hash_step(hash_step(HASH_SEED, at), state), MARKS_PER_STRIDE);
  return search->marks.at + 2 * (at / STRIDE * MARKS_PER_STRIDE + choice);
}

// Where the match from `at` ends, or NONE.
APART static u32 scan(Search *search, u32 entry, u32 at, u32 depth) {
  require(depth < DEEPEST);
  const Array text = search->text;
  bool steps_back = search->pattern->behind_count && at;
  u32 state = first_state(entry, steps_back), start = at -= steps_back, end = NONE, result = NONE;
  for (u32 stop = (at / STRIDE + 2) * STRIDE;; stop += STRIDE) {
    for (; state != DEAD && at < stop; at++) {
      u32 point = at < text.length ? text.at[at] : END_OF_TEXT, to = known_move(state, point);
      if (!to) to = work_out(search, state, point, at, depth);
      state = to / 2, end = to % 2 ? at : end;
    }
    if (state == DEAD) break;
    u32 *mark = mark_for(search, state, at);
    if (mark[0] == state) {
      u32 earlier = search->ends.at[mark[1]];
      end = earlier != NONE && earlier >= at ? earlier : end;
      break;
    }
    if (result == NONE) result = search->ends.length, push(&search->ends, NONE);
    mark[0] = state, mark[1] = result;
  }
  if (result != NONE) search->ends.at[result] = end;
  fuel -= at - start;
  return end;
}

void begin_search(Search *search, u32 handle, Array text) {
  require(handle < MOST_HANDLES && patterns[handle].sets);
  fuel += (text.length + 1ll) * FUEL_PER_CHARACTER;
  search->handle = handle, search->text = text, search->from = search->ends.length = 0;
  search->pattern = patterns + handle, search->end = search->epoch = NONE;
}

// As in the reference engines, the search steps on after an empty match, and passes over one that
// touches the match before it.
bool next_match(Search *search) {
  const Array text = search->text;
  const Pattern *pattern = search->pattern;
  for (u32 start = search->from; start <= text.length; start++) {
    u32 first = first_state(pattern->entry, false), last = pattern->behind_count ? 0 : text.length;
    while (start < last && known_move(first, text.at[start]) == 2 * DEAD) start++;
    u32 end = scan(search, pattern->entry, start, 0);
    if (end == NONE || end == search->end) continue;
    require(end >= start);
    search->start = start, search->end = end, search->from = end + (end == start);
    return true;
  }
  return false;
}
