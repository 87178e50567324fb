#include "program.h"

#include "host.h"
#include "request.h"

#define MOST_BEHIND 32
#define MOST_SORTED_SETS 64

typedef struct {
  u32 handle;
  u32 entry;
  u32 set_count;
  u32 behind_count;
} Head;

static Program programs[MOST_HANDLES];

static void check(Instruction instruction, u32 length, Head head) {
  host_require(instruction.operation <= ATOMIC);
  host_require(instruction.first < length && instruction.second < length);
  bool has_body = instruction.operation == LOOK || instruction.operation == ATOMIC;
  host_require(instruction.subject < (has_body ? length : head.set_count));
  host_require(instruction.operation != PEEK_BACK || instruction.subject < head.behind_count);
}

void program_load(void) {
  Head head = *(const Head *)request_take_exactly(WORDS_IN(Head)).at;
  Array code = request_take_copy();
  const Instruction *instructions = (const Instruction *)code.at;
  u32 length = code.length / WORDS_IN(Instruction);
  host_require(head.handle < MOST_HANDLES && head.entry < length);
  host_require(head.behind_count <= MIN(head.set_count, MOST_BEHIND));
  for (u32 i = 0; i < length; i++) check(instructions[i], length, head);
  Array *sets = host_allocate(head.set_count, sizeof(Array));
  for (u32 i = 0; i < head.set_count; i++) sets[i] = request_take_copy();
  programs[head.handle] = (Program){
      .instructions = instructions,
      .entry = head.entry,
      .sets = sets,
      .set_count = head.set_count,
      .behind_count = head.behind_count,
      .kinds = host_allocate(1, sizeof(Kinds)),
      .visits = host_allocate(length, sizeof(u64)),
      .first_states = host_allocate(length, sizeof(struct FirstStates)),
  };
}

const Program *program_for(u32 handle) {
  host_require(handle < MOST_HANDLES && programs[handle].instructions);
  return programs + handle;
}

// A character is in a set if an odd number of its bounds are not above it.
bool program_accepts(const Program *program, u32 set, u32 point) {
  Array bounds = program->sets[set];
  u32 low = 0;
  u32 high = bounds.length;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (bounds.at[middle] <= point) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low % 2 == 1 && point != END_OF_TEXT;
}

u64 program_membership(const Program *program, u32 count, u32 point) {
  u64 bits = 0;
  for (u32 set = 0; set < count; set++) {
    if (program_accepts(program, set, point)) bits |= 1ull << set;
  }
  return bits;
}

void program_sort(const Program *program, u32 point) {
  if (point >= BASIC_PLANE || program->set_count > MOST_SORTED_SETS) return;
  kinds_add(program->kinds, point, program_membership(program, program->set_count, point));
}
