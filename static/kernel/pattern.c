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

typedef struct {
  Array bounds;     // The starts and ends of its ranges, in turn.
  const u8 *table;  // For the characters below `table_end`.
  u32 table_end;
} Set;

// A run takes `first` to `second` characters of its set. A fork tries `first`, if its set lets it,
// and then `second`. The last three run the body that follows them, and go on at `first`.
typedef struct {
  u32 operation, first, second;
  u32 reach;  // A fork needs one of the next so many characters in its set; with 0, nothing.
  Set set;
} Instruction;

typedef struct Pattern {
  const Instruction *code;  // The first only says, as a fork would, where a match can start.
  u32 length;
} Pattern;

// A way back: to a fork's second branch, or into a run, as far as `floor`.
typedef struct {
  u32 index, at, floor;
} Frame;

static Pattern patterns[MOST_HANDLES];
static Buffer stack;
i64 spare_fuel;

static Set load_set(bool with_table) {
  Set set = {.bounds = kept(take())};
  require(set.bounds.length % 2 == 0);
  if (!with_table || !set.bounds.length) return set;
  set.table_end = set.bounds.at[set.bounds.length - 1] < 0x200 ? 0x200 : PLANE;
  u8 *table = allocate(set.table_end, 1);
  for (u32 i = 0; i < set.bounds.length; i += 2) {
    u32 start = set.bounds.at[i], end = MIN(set.bounds.at[i + 1], set.table_end);
    if (start < end) __builtin_memset(table + start, 1, end - start);
  }
  set.table = table;
  return set;
}

void load_pattern(void) {
  Array head = take_exactly(2), code = take();
  u32 handle = head.at[0], set_count = head.at[1], length = code.length / 5;
  require(handle < MOST_HANDLES && length > 1 && code.at[5 * length - 5] == MATCH);
  Set *sets = allocate(set_count, sizeof(Set));
  for (u32 i = 0; i < set_count; i++) sets[i] = load_set(i < MOST_TABLES);
  Instruction *program = allocate(length, sizeof(Instruction));
  for (u32 i = 0; i < length; i++) {
    const u32 *word = code.at + 5 * i;
    require(word[0] <= ATOMIC && word[4] < set_count);
    require(word[0] < FORK || word[0] == BACK || (word[1] < length && word[2] < length));
    program[i] = (Instruction){word[0], word[1], word[2], word[3], sets[word[4]]};
  }
  patterns[handle] = (Pattern){program, length};
}

APART static bool in_ranges(const Array *bounds, u32 point) {
  u32 low = 0, high = bounds->length;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (bounds->at[middle] <= point)
      low = middle + 1;
    else
      high = middle;
  }
  return low % 2;
}

static inline bool accepts(const Instruction *instruction, Array text, u32 at) {
  const Set *set = &instruction->set;
  if (at >= text.length) return false;
  return text.at[at] < set->table_end ? set->table[text.at[at]]
                                      : in_ranges(&set->bounds, text.at[at]);
}

static inline bool lets_in(const Instruction *fork, Array text, u32 at) {
  return !fork->reach || accepts(fork, text, at) ||
         (fork->reach > 1 && accepts(fork, text, at + 1));
}

// Whether a fork's first branch, or what follows a run, has failed at this place before.
static inline bool has_failed(Search *search, u32 index, u32 at, bool fails_now) {
  u64 bit = index * (search->text.length + 1ull) + at;
  return (search->failures.at[bit / 32] |= (u32)fails_now << bit % 32) >> bit % 32 & 1;
}

static u32 match(Search *search, u32 index, u32 at, u32 bottom, u32 depth);

// Where the match from `at` ends, or NONE. Frames below `bottom` belong to the callers.
// It is compiled twice, so that a search which does not remember pays nothing for those that do.
__attribute__((always_inline)) static inline u32 run(Search *search, u32 index, u32 at, u32 bottom,
                                                     u32 depth, bool remembers) {
  const Instruction *code = search->pattern->code;
  const Array text = search->text;
  u32 top = bottom;
  i64 fuel = search->fuel;
  while (--fuel > 0) {
    const Instruction *now = code + index;
    Frame way_back = {index++, NONE, at};
    switch (now->operation) {
      case MATCH: return search->fuel = fuel, at;
      case ONE: at = accepts(now, text, at) ? at + 1 : NONE; break;
      case RUN:
      case POSSESSIVE_RUN: {
        // An endless run that has failed at some place has failed at all the later ones too.
        bool stops_early = remembers && now->second == NONE;
        u32 start = at;
        Array reach = {text.at, at + MIN(now->second, text.length - at)};
        while (accepts(now, reach, at) && !(stops_early && at - start >= now->first &&
                                            has_failed(search, index - 1, at, false)))
          at++;
        u32 taken = at - start;
        fuel -= taken;
        way_back.floor += now->first;
        if (taken >= now->first && (stops_early || (taken > now->first && now->operation == RUN)))
          way_back.at = at;
        if (taken < now->first || (remembers && has_failed(search, index - 1, at, false)))
          at = NONE;
        break;
      }
      case FORK: {
        bool enters =
            lets_in(now, text, at) && !(remembers && has_failed(search, index - 1, at, false));
        if (enters) way_back.at = at;
        index = enters ? now->first : now->second;
        break;
      }
      case JUMP: index = now->first; break;
      case BACK: at = at < now->first ? NONE : at - now->first; break;
      default: {
        search->fuel = fuel;
        u32 end = match(search, index, at, top, depth + 1);
        at = now->operation == ATOMIC                     ? end
             : (end == NONE) == (now->operation == AHEAD) ? NONE
                                                          : at;
        index = now->first, fuel = search->fuel;
      }
    }
    if (way_back.at != NONE) ((Frame *)room_for(&stack, 3 * top + 3))[top] = way_back, top++;
    while (at == NONE) {
      if (top == bottom) return search->fuel = fuel, NONE;
      Frame *frame = (Frame *)stack.at + top - 1;
      const Instruction *from = code + frame->index;
      if (remembers) has_failed(search, frame->index, frame->at, true);
      if (from->operation == FORK) index = from->second, at = frame->at;
      if (frame->at-- == frame->floor)
        top--;
      else if (from->operation == RUN &&
               !(remembers && has_failed(search, frame->index, frame->at, false)))
        index = frame->index + 1, at = frame->at;
    }
  }
  return search->fuel = 0, NONE;
}

static u32 match(Search *search, u32 index, u32 at, u32 bottom, u32 depth) {
  require(depth < DEEPEST);
  if (search->remembers) return run(search, index, at, bottom, depth, true);
  return run(search, index, at, bottom, depth, false);
}

void begin_search(Search *search, u32 handle, Array text) {
  require(handle < MOST_HANDLES && patterns[handle].code);
  i64 fuel = 1000 + (i64)text.length * FUEL_PER_CHARACTER;
  *search = (Search){patterns + handle, text, handle, 0, NONE, NONE, fuel, false, search->failures};
}

APART static void start_remembering(Search *search) {
  u64 bits = search->pattern->length * (search->text.length + 1ull), words = bits / 32 + 1;
  if (search->remembers || bits > MOST_FAILURE_BITS) fail(TOO_SLOW, (Array){&search->handle, 1});
  __builtin_memset(room_for(&search->failures, words), 0, words * sizeof(u32));
  search->remembers = true;
  search->fuel = (spare_fuel -= words) + (i64)search->text.length * FUEL_PER_CHARACTER;
}

// As in the reference engines, the search steps on after an empty match, and passes over one that
// touches the match before it.
bool next_match(Search *search) {
  const Instruction *opening = search->pattern->code;
  const Array text = search->text;
  for (u32 start = search->from, end; start <= text.length; start++) {
    if (!lets_in(opening, text, start)) continue;
    while (end = match(search, 1, start, 0, 0), search->fuel <= 0) start_remembering(search);
    if (search->remembers) spare_fuel = MIN(spare_fuel, search->fuel);
    if (end == NONE || end == search->end) continue;
    require(end >= start);
    search->start = start, search->end = end, search->from = end + (end == start);
    return true;
  }
  return false;
}
