// A scan follows all the ways through a program at once, in order of preference. A state is that
// list of ways, the pattern's handle, and a bit for each set of a look-behind that holds the
// character just taken. Where a character leads from a state is worked out once, and then looked
// up.
#include "scan.h"

#include "hash.h"
#include "host.h"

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

static u32 scan(Scanner *scanner, u32 entry, u32 at, u32 depth);

static void check_fuel(const Scanner *scanner) {
  if (fuel < 0) host_fail(TOO_SLOW, (Array){&scanner->handle, 1});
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
NOINLINE static u32 pop_state(const Scanner *scanner, u32 first, u32 behind) {
  if (onward.length == first) return DEAD;
  Context *context = buffer_extend(&onward, WORDS_IN(Context));
  *context = (Context){scanner->handle, behind};
  u32 state = states_intern(array_slice(buffer_view(&onward), first, onward.length));
  onward.length = first;
  return state;
}

// For a scan that starts at `entry`, after it has waited for 0 characters or 1.
static inline u32 first_state(const Scanner *scanner, u32 entry, u32 wait) {
  struct FirstStates *known = scanner->program->first_states + entry;
  if (!known->state[wait] || known->epoch[wait] != states_epoch()) {
    u32 first = onward.length;
    push_way(&onward, entry, wait);
    known->state[wait] = pop_state(scanner, first, 0);
    known->epoch[wait] = states_epoch();
  }
  return known->state[wait];
}

// Where the body of a LOOK or an ATOMIC ends, or NONE.
static u32 scan_body(Scanner *scanner, Instruction instruction, Reading *reading) {
  reading->holds_anywhere = false;
  if (reading->at < instruction.back) return NONE;
  return scan(scanner, instruction.subject, reading->at - instruction.back, reading->depth + 1);
}

static void branch(Instruction test, bool holds) {
  push_way(&pending, holds ? test.first : test.second, 0);
}

static void follow(Scanner *scanner, Instruction instruction, Reading *reading) {
  const Program *program = scanner->program;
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
    case LOOK: branch(instruction, scan_body(scanner, instruction, reading) != NONE); break;
    case ATOMIC: {
      u32 end = scan_body(scanner, instruction, reading);
      if (end != NONE) push_way(&pending, instruction.first, end - reading->at);
    }
  }
}

// Follows each pending way until it takes the character. A match ends all the less preferred ones.
static void follow_pending(Scanner *scanner, u32 bottom, Reading *reading) {
  static u64 visit_count;
  visit_count++;
  u64 visit = visit_count;
  const Program *program = scanner->program;
  while (pending.length > bottom && !reading->ends_match) {
    fuel -= FUEL_PER_INSTRUCTION;
    check_fuel(scanner);
    Way way = pop_way(&pending);
    if (way.wait) {
      if (reading->point != END_OF_TEXT) push_way(&onward, way.instruction, way.wait - 1);
    } else if (program->visits[way.instruction] != visit) {
      program->visits[way.instruction] = visit;
      follow(scanner, program->instructions[way.instruction], reading);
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

NOINLINE static u32 work_out_move(Scanner *scanner, u32 state, u32 point, u32 at, u32 depth) {
  const Program *program = scanner->program;
  if (kinds_known(program->kinds, point) == NO_KIND) program_sort(program, point);
  u32 move = scan_known_move(program, state, point);
  if (move != UNKNOWN_MOVE) return move;
  u32 epoch = states_epoch();
  u32 bottom = pending.length;
  u32 first = onward.length;
  Context context = unpack_state(state);
  Reading reading = {point, at, context.behind, depth, .holds_anywhere = true};
  follow_pending(scanner, bottom, &reading);
  move = pop_state(scanner, first, program_membership(program, program->behind_count, point));
  if (reading.ends_match) move |= ENDS_MATCH;
  if (reading.holds_anywhere && states_epoch() == epoch) {
    states_remember_move(state, kinds_known(program->kinds, point), point, move);
  }
  return move;
}

// A long scan leaves a mark at every stride. A later scan that comes by in the same state can take
// its result, which makes nearly any pattern linear.
NOINLINE static Mark *mark_for(Scanner *scanner, u32 state, u32 at) {
  if (scanner->marks_epoch != states_epoch()) {
    u64 strides = scanner->text.length / STRIDE + 1;
    u64 words = strides * MARKS_PER_STRIDE * WORDS_IN(Mark);
    __builtin_memset(buffer_reserve(&scanner->marks, words), 0, words * sizeof(u32));
    scanner->marks_epoch = states_epoch();
    fuel -= words;
  }
  check_fuel(scanner);
  Mark *marks = (Mark *)scanner->marks.at + at / STRIDE * MARKS_PER_STRIDE;
  return marks + hash_index(hash_pair(at, state), MARKS_PER_STRIDE);
}

// Where the match from `start` ends, or NONE.
NOINLINE static u32 scan(Scanner *scanner, u32 entry, u32 start, u32 depth) {
  host_require(depth < DEEPEST);
  const Array text = scanner->text;
  // A look-behind has to see the character before.
  u32 steps_back = scanner->program->behind_count && start > 0;
  u32 state = first_state(scanner, entry, steps_back);
  u32 at = start - steps_back;
  u32 end = NONE;
  u32 result = NONE;
  for (u32 stop = (at / STRIDE + 2) * STRIDE;; stop += STRIDE) {
    for (; state != DEAD && at < stop; at++) {
      u32 point = at < text.length ? text.at[at] : END_OF_TEXT;
      u32 move = scan_known_move(scanner->program, state, point);
      if (move == UNKNOWN_MOVE) move = work_out_move(scanner, state, point, at, depth);
      if (move & ENDS_MATCH) end = at;
      state = states_target(move);
    }
    if (state == DEAD) break;
    Mark *mark = mark_for(scanner, state, at);
    if (mark->state == state) {
      u32 earlier_end = scanner->results.at[mark->result];
      if (earlier_end != NONE && earlier_end >= at) end = earlier_end;
      break;
    }
    if (result == NONE) {
      result = scanner->results.length;
      buffer_push(&scanner->results, NONE);
    }
    *mark = (Mark){state, result};
  }
  if (result != NONE) scanner->results.at[result] = end;
  fuel -= at - start + steps_back;
  return end;
}

u32 scan_first_state(const Scanner *scanner) {
  return first_state(scanner, scanner->program->entry, 0);
}

u32 scan_from(Scanner *scanner, u32 start) {
  return scan(scanner, scanner->program->entry, start, 0);
}

void scan_refuel(void) { fuel = SPARE_FUEL; }

void scan_begin(Scanner *scanner, u32 handle, Array text) {
  fuel += (text.length + 1ll) * FUEL_PER_CHARACTER;
  scanner->text = text;
  scanner->handle = handle;
  scanner->program = program_for(handle);
  scanner->marks_epoch = NONE;
  scanner->results.length = 0;
}
