// A backtracking matcher for the programs of tokplay_core/regex/program.py.
//
// Real patterns take a few steps for each character. When one takes many more, the search starts to
// remember where it has failed, which makes nearly any pattern linear. The rest run out of fuel.
#include "kernel.h"

#define PLANE 0x10000
#define MOST_TABLES 64
#define DEEPEST 128
#define FUEL_PER_CHARACTER 64
#define MOST_FAILURE_BITS (1ull << 31)

enum { MATCH, ONE, RUN, POSSESSIVE_RUN, FORK, JUMP, BACK, AHEAD, NOT_AHEAD, ATOMIC };

// A run takes `first` to `second` characters of its set. A fork tries `first`, unless its set rules
// that out, and then `second`. The last three run the body that follows them, and go on at `first`.
typedef struct {
  u32 operation, set, first, second;
} Instruction;

typedef struct {
  Array bounds;     // The starts and ends of its ranges, in turn.
  const u8 *table;  // For the characters below `table_end`.
  u32 table_end;
} Set;

typedef struct Pattern {
  const Instruction *code;
  Set *sets;
  u32 length, opening;  // A match can only start with a character of the set `opening`.
} Pattern;

// A way back: to a fork's second branch, or into a run, as far as `floor`.
typedef struct {
  u32 instruction, at, floor;
} Frame;

static Pattern patterns[MOST_HANDLES];
static Buffer frames;
i64 spare_fuel;

static Set load_set(bool with_table) {
  Set set = {.bounds = kept(take())};
  require(set.bounds.length % 2 == 0);
  if (!with_table) return set;
  u32 last = set.bounds.length ? set.bounds.at[set.bounds.length - 1] : 0;
  set.table_end = last < 0x80 ? 0x80 : MIN(last, PLANE);
  u8 *table = allocate(set.table_end, 1);
  for (u32 i = 0; i < set.bounds.length; i += 2) {
    u32 start = set.bounds.at[i], end = MIN(set.bounds.at[i + 1], set.table_end);
    if (start < end) __builtin_memset(table + start, 1, end - start);
  }
  set.table = table;
  return set;
}

void load_pattern(void) {
  Array head = take_exactly(3), code = kept(take());
  u32 handle = head.at[0], set_count = head.at[1];
  Pattern pattern = {(const Instruction *)code.at, 0, code.length / 4, head.at[2]};
  require(handle < MOST_HANDLES && pattern.opening < set_count);
  require(pattern.length && pattern.code[pattern.length - 1].operation == MATCH);
  for (const Instruction *i = pattern.code; i < pattern.code + pattern.length; i++) {
    require(i->operation <= ATOMIC && i->set < set_count);
    if (i->operation >= FORK && i->operation != BACK)
      require(i->first < pattern.length && i->second < pattern.length);
  }
  pattern.sets = allocate(set_count, sizeof(Set));
  for (u32 i = 0; i < set_count; i++) pattern.sets[i] = load_set(i < MOST_TABLES);
  patterns[handle] = pattern;
}

__attribute__((noinline)) static bool in_ranges(Array bounds, u32 point) {
  u32 low = 0, high = bounds.length;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (bounds.at[middle] <= point)
      low = middle + 1;
    else
      high = middle;
  }
  return low % 2;
}

static inline bool holds(const Set *set, u32 point) {
  return point < set->table_end ? set->table[point] : in_ranges(set->bounds, point);
}

// Set 0 has every character, and as a guard also lets the end of the text through.
static inline bool may_open(const Search *search, u32 set, u32 at) {
  return !set ||
         (at < search->text.length && holds(search->pattern->sets + set, search->text.at[at]));
}

static inline u64 failure_bit(const Search *search, u32 instruction, u32 at) {
  return instruction * (search->text.length + 1ull) + at;
}

// Whether a fork's first branch, or what follows a run, has failed at this place.
static inline bool has_failed(const Search *search, u32 instruction, u32 at) {
  if (!search->remembers) return false;
  u64 bit = failure_bit(search, instruction, at);
  return search->failures.at[bit / 32] >> bit % 32 & 1;
}

static inline void note_failure(Search *search, u32 instruction, u32 at) {
  if (!search->remembers) return;
  u64 bit = failure_bit(search, instruction, at);
  search->failures.at[bit / 32] |= 1u << bit % 32;
}

static inline void push_frame(Frame frame) { *(Frame *)extend(&frames, 3) = frame; }

// Where the run ends, or NONE. An endless run that has failed at some place has also failed at all
// the later ones, so it need not go further.
static inline u32 take_run(Search *search, u32 index, u32 at) {
  const Instruction *run = search->pattern->code + index;
  const Set *set = search->pattern->sets + run->set;
  const u32 *text = search->text.at;
  u32 end = at, limit = at + MIN(run->second, search->text.length - at);
  bool stops_early = search->remembers && run->second == NONE;
  while (end < limit && holds(set, text[end]) &&
         !(stops_early && end - at >= run->first && has_failed(search, index, end)))
    end++;
  search->fuel -= end - at;
  if (end - at < run->first) return NONE;
  if (stops_early || (run->operation == RUN && end - at > run->first))
    push_frame((Frame){index, end, at + run->first});
  return has_failed(search, index, end) ? NONE : end;
}

// Finds the latest way back that is still open, above `bottom`.
static inline bool backtrack(Search *search, u32 bottom, u32 *index, u32 *at) {
  while (frames.length > bottom) {
    Frame *frame = (Frame *)(frames.at + frames.length) - 1;
    const Instruction *from = search->pattern->code + frame->instruction;
    note_failure(search, frame->instruction, frame->at);
    if (from->operation == FORK) {
      frames.length -= 3;
      *index = from->second, *at = frame->at;
      return true;
    }
    if (frame->at == frame->floor) {
      frames.length -= 3;
      continue;
    }
    *index = frame->instruction + 1, *at = --frame->at;
    if (from->operation == RUN && !has_failed(search, frame->instruction, *at)) return true;
  }
  return false;
}

// Where the match from `at` ends, or NONE.
static u32 match(Search *search, u32 index, u32 at, u32 depth) {
  const Pattern *pattern = search->pattern;
  u32 bottom = frames.length;
  require(depth < DEEPEST);
  while (--search->fuel > 0) {
    const Instruction *now = pattern->code + index++;
    switch (now->operation) {
      case MATCH: frames.length = bottom; return at;
      case ONE:
        at = at < search->text.length && may_open(search, now->set, at) ? at + 1 : NONE;
        break;
      case RUN:
      case POSSESSIVE_RUN: at = take_run(search, index - 1, at); break;
      case FORK:
        if (may_open(search, now->set, at) && !has_failed(search, index - 1, at)) {
          push_frame((Frame){index - 1, at, at});
          index = now->first;
        } else {
          index = now->second;
        }
        break;
      case JUMP: index = now->first; break;
      case BACK: at = at < now->first ? NONE : at - now->first; break;
      default: {
        u32 end = match(search, index, at, depth + 1);
        if (now->operation == ATOMIC)
          at = end;
        else if ((end == NONE) == (now->operation == AHEAD))
          at = NONE;
        index = now->first;
      }
    }
    if (at == NONE && !backtrack(search, bottom, &index, &at)) break;
  }
  frames.length = bottom;
  return NONE;
}

void begin_search(Search *search, u32 pattern, Array text) {
  require(pattern < MOST_HANDLES && patterns[pattern].code);
  i64 fuel = 1000 + (i64)text.length * FUEL_PER_CHARACTER;
  *search =
      (Search){patterns + pattern, text, pattern, 0, NONE, NONE, fuel, false, search->failures};
}

static void start_remembering(Search *search) {
  u64 bits = failure_bit(search, search->pattern->length, 0), words = bits / 32 + 1;
  spare_fuel -= words;
  if (search->remembers || bits > MOST_FAILURE_BITS) fail(TOO_SLOW, (Array){&search->handle, 1});
  __builtin_memset(room_for(&search->failures, words), 0, words * sizeof(u32));
  search->remembers = true;
  search->fuel = spare_fuel + (i64)search->text.length * FUEL_PER_CHARACTER;
}

// As in the reference engines, the search steps on after an empty match, and passes over one that
// touches the match before it.
bool next_match(Search *search) {
  for (u32 start = search->from; start <= search->text.length; start++) {
    if (!may_open(search, search->pattern->opening, start)) continue;
    u32 end = match(search, 0, start, 0);
    while (search->fuel <= 0) {
      start_remembering(search);
      end = match(search, 0, start, 0);
    }
    if (search->remembers) spare_fuel = MIN(spare_fuel, search->fuel);
    if (end == NONE || end == search->end) continue;
    require(end >= start);
    search->start = start, search->end = end, search->from = end + (end == start);
    return true;
  }
  return false;
}
