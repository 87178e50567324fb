// A scan follows all the ways through a program at once, in order of preference. A state is that
// list of ways, the pattern's handle, and a bit for each set of a look-behind that holds the
// character just taken. Where a character leads from a state is worked out once, and then looked
// up.
#include "search.h"

#include "hash.h"
#include "host.h"
#include "states.h"

#define DEEPEST 128
#define SPARE_FUEL 300000000  // A second or two, beyond what the length of the text earns.
#define FUEL_PER_CHARACTER 256
#define FUEL_PER_INSTRUCTION 4
#define STRIDE 32
#define MARKS_PER_STRIDE 8

typedef struct {
  u32 instruction;
  u32 wait;  // How many characters an atomic group has yet to pass before it.
} Way;

// What a state holds after its ways.
typedef struct {
  u32 handle;
  u32 behind;
} Context;

// The character whose move is being worked out.
typedef struct {
  u32 point;
  u32 at;
  u32 behind;
  u32 depth;  // Of scans within scans.
  bool ends_match;
  bool holds_anywhere;  // False once the move depends on the rest of the text.
} Reading;

// A scan that came by in this state ended as `results` has it.
typedef struct {
  u32 state;
  u32 result;
} Mark;

// Two stacks of ways, which a scan within a scan leaves as it found them.
static Buffer pending;  // Those yet to be followed, with the most preferred on top.
static Buffer onward;   // Those that have taken the character.
static i64 fuel;

static u32 scan(Search *search, u32 entry, u32 at, u32 depth);

static void check_fuel(const Search *search) {
  if (fuel < 0) host_fail(TOO_SLOW, (Array){&search->handle, 1});
}

static void push_way(Buffer *ways, u32 instruction, u32 wait) {
  buffer_push(ways, instruction);
  buffer_push(ways, wait);
}

static Way pop_way(Buffer *ways) {
  u32 wait = buffer_pop(ways);
  u32 instruction = buffer_pop(ways);
  return (Way){instruction, wait};
}

// Takes the ways from `first` off `onward`, and returns their state.
NOINLINE static u32 pop_state(const Search *search, u32 first, u32 behind) {
  if (onward.length == first) return DEAD;
  Context *context = buffer_extend(&onward, WORDS_IN(Context));
  *context = (Context){search->handle, behind};
  u32 state = states_intern(array_slice(buffer_view(&onward), first, onward.length));
  onward.length = first;
  return state;
}

// For a scan that starts at `entry`, after it has waited for 0 characters or 1.
static inline u32 first_state(const Search *search, u32 entry, u32 wait) {
  struct FirstStates *known = search->program->first_states + entry;
  if (!known->state[wait] || known->epoch[wait] != states_epoch()) {
    u32 first = onward.length;
    push_way(&onward, entry, wait);
    known->state[wait] = pop_state(search, first, 0);
    known->epoch[wait] = states_epoch();
  }
  return known->state[wait];
}

// Where the body of a LOOK or an ATOMIC ends, or NONE.
static u32 scan_body(Search *search, Instruction instruction, Reading *reading) {
  reading->holds_anywhere = false;
  if (reading->at < instruction.back) return NONE;
  return scan(search, instruction.subject, reading->at - instruction.back, reading->depth + 1);
}

static void branch(Instruction test, bool holds) {
  push_way(&pending, holds ? test.first : test.second, 0);
}

static void follow(Search *search, Instruction instruction, Reading *reading) {
  const Program *program = search->program;
  u32 set = instruction.subject;
  switch (instruction.operation) {
    case MATCH: reading->ends_match = true; break;
    case ONE:
      if (program_accepts(program, set, reading->point)) push_way(&onward, instruction.first, 0);
      break;
    case FORK:
      push_way(&pending, instruction.second, 0);
      push_way(&pending, instruction.first, 0);
      break;
    case PEEK: branch(instruction, program_accepts(program, set, reading->point)); break;
    case PEEK_BACK: branch(instruction, (reading->behind >> set) & 1); break;
    case LOOK: branch(instruction, scan_body(search, instruction, reading) != NONE); break;
    case ATOMIC: {
      u32 end = scan_body(search, instruction, reading);
      if (end != NONE) push_way(&pending, instruction.first, end - reading->at);
    }
  }
}

// Follows each pending way until it takes the character. A match ends all the less preferred ones.
static void follow_pending(Search *search, u32 bottom, Reading *reading) {
  static u64 visit_count;
  visit_count++;
  u64 visit = visit_count;
  const Program *program = search->program;
  while (pending.length > bottom && !reading->ends_match) {
    fuel -= FUEL_PER_INSTRUCTION;
    check_fuel(search);
    Way way = pop_way(&pending);
    if (way.wait) {
      if (reading->point != END_OF_TEXT) push_way(&onward, way.instruction, way.wait - 1);
    } else if (program->visits[way.instruction] != visit) {
      program->visits[way.instruction] = visit;
      follow(search, program->instructions[way.instruction], reading);
    }
  }
  pending.length = bottom;
}

// Makes the state's ways pending, and returns the rest of it.
static Context unpack_state(u32 state) {
  Array contents = states_contents(state);
  const Way *ways = (const Way *)contents.at;
  u32 count = (contents.length - WORDS_IN(Context)) / WORDS_IN(Way);
  for (u32 i = count; i > 0; i--) push_way(&pending, ways[i - 1].instruction, ways[i - 1].wait);
  return *(const Context *)(ways + count);
}

static inline u32 known_move(const Program *program, u32 state, u32 point) {
  return states_known_move(state, kinds_known(program->kinds, point), point);
}

NOINLINE static u32 work_out_move(Search *search, u32 state, u32 point, u32 at, u32 depth) {
  const Program *program = search->program;
  if (kinds_known(program->kinds, point) == NO_KIND) program_sort(program, point);
  u32 move = known_move(program, state, point);
  if (move != UNKNOWN_MOVE) return move;
  u32 epoch = states_epoch();
  u32 bottom = pending.length;
  u32 first = onward.length;
  Context context = unpack_state(state);
  Reading reading = {point, at, context.behind, depth, .holds_anywhere = true};
  follow_pending(search, bottom, &reading);
  move = pop_state(search, first, program_membership(program, program->behind_count, point));
  if (reading.ends_match) move |= ENDS_MATCH;
  if (reading.holds_anywhere && states_epoch() == epoch) {
    states_remember_move(state, kinds_known(program->kinds, point), point, move);
  }
  return move;
}

// A long scan leaves a mark at every stride. A later scan that comes by in the same state can take
// its result, which makes nearly any pattern linear.
NOINLINE static Mark *mark_for(Search *search, u32 state, u32 at) {
  if (search->marks_epoch != states_epoch()) {
    u64 strides = search->text.length / STRIDE + 1;
    u64 words = strides * MARKS_PER_STRIDE * WORDS_IN(Mark);
    __builtin_memset(buffer_reserve(&search->marks, words), 0, words * sizeof(u32));
    search->marks_epoch = states_epoch();
    fuel -= words;
  }
  check_fuel(search);
  Mark *marks = (Mark *)search->marks.at + at / STRIDE * MARKS_PER_STRIDE;
  return marks + hash_index(hash_pair(at, state), MARKS_PER_STRIDE);
}

// Where the match from `start` ends, or NONE.
NOINLINE static u32 scan(Search *search, u32 entry, u32 start, u32 depth) {
  host_require(depth < DEEPEST);
  const Array text = search->text;
  // A look-behind has to see the character before.
  u32 steps_back = search->program->behind_count && start > 0;
  u32 state = first_state(search, entry, steps_back);
  u32 at = start - steps_back;
  u32 end = NONE;
  u32 result = NONE;
  for (u32 stop = (at / STRIDE + 2) * STRIDE;; stop += STRIDE) {
    for (; state != DEAD && at < stop; at++) {
      u32 point = at < text.length ? text.at[at] : END_OF_TEXT;
      u32 move = known_move(search->program, state, point);
      if (move == UNKNOWN_MOVE) move = work_out_move(search, state, point, at, depth);
      if (move & ENDS_MATCH) end = at;
      state = states_target(move);
    }
    if (state == DEAD) break;
    Mark *mark = mark_for(search, state, at);
    if (mark->state == state) {
      u32 earlier_end = search->results.at[mark->result];
      if (earlier_end != NONE && earlier_end >= at) end = earlier_end;
      break;
    }
    if (result == NONE) {
      result = search->results.length;
      buffer_push(&search->results, NONE);
    }
    *mark = (Mark){state, result};
  }
  if (result != NONE) search->results.at[result] = end;
  fuel -= at - start + steps_back;
  return end;
}

// The first place from `start` at which a match is not known to fail at once.
static inline u32 skip_hopeless(const Search *search, u32 start) {
  if (search->program->behind_count) return start;
  const Array text = search->text;
  u32 state = first_state(search, search->program->entry, 0);
  const Program program = *search->program;
  while (start < text.length && known_move(&program, state, text.at[start]) == DEAD) start++;
  return start;
}

void search_refuel(void) { fuel = SPARE_FUEL; }

void search_begin(Search *search, u32 handle, Array text) {
  fuel += (text.length + 1ll) * FUEL_PER_CHARACTER;
  search->end = NONE;
  search->from = 0;
  search->text = text;
  search->handle = handle;
  search->program = program_for(handle);
  search->marks_epoch = NONE;
  search->results.length = 0;
}

// Most words end where the first character that they cannot take begins the next. This finds a run
// of such matches by their known moves. Nothing branches on where one ends, which a processor
// would guess wrong once for each.
NOINLINE static u32 find_adjoining(Search *search) {
  if (search->program->behind_count) return 0;
  const u32 first = first_state(search, search->program->entry, 0);
  const Kinds *kinds = search->program->kinds;
  const u32 *moves = states_moves();
  const Array text = search->text;
  const u32 start = search->from;
  const u32 stop = MIN(text.length, start + MOST_MATCHES);
  if (start >= stop) return 0;
  search->bounds[0] = start;
  u32 *end = search->bounds + 1;
  u32 move = moves[first + kinds_known(kinds, text.at[start])];
  for (u32 at = start + 1; at < stop && states_target(move) > DEAD; at++) {
    const u32 *of_kind = moves + kinds_known(kinds, text.at[at]);
    u32 afresh = of_kind[first];
    move = of_kind[states_target(move)];
    bool has_ended = move == (DEAD | ENDS_MATCH);
    *end = at;
    end += has_ended;
    move = has_ended ? afresh : move;
  }
  bool is_open = stop == text.length && states_target(move) > DEAD;
  if (is_open && states_known_rare_move(states_target(move), END_OF_TEXT) & ENDS_MATCH) {
    *end = stop;
    end++;
  }
  return end - search->bounds - 1;
}

// As in the reference engines, the search steps on after an empty match, and passes over one that
// touches the match before it.
static u32 find_one(Search *search) {
  for (u32 start = search->from; start <= search->text.length; start++) {
    start = skip_hopeless(search, start);
    u32 end = scan(search, search->program->entry, start, 0);
    if (end == NONE || end == search->end) continue;
    host_require(end >= start);
    search->bounds[0] = start;
    search->bounds[1] = end;
    return 1;
  }
  return 0;
}

Array search_more(Search *search) {
  u32 count = find_adjoining(search);
  if (!count) count = find_one(search);
  if (!count) return (Array){};
  search->end = search->bounds[count];
  bool is_empty = search->end == search->bounds[0];
  search->from = search->end + is_empty;
  return (Array){search->bounds, count + 1};
}
