// Matches a pattern at one place in a text. With search.h, the twin of regex/matching.py.
#pragma once

#include "buffer.h"
#include "program.h"
#include "states.h"

typedef struct {
  Array text;
  u32 handle;
  const Program *program;
  Buffer marks;  // What long scans leave for later ones.
  u32 marks_epoch;
  Buffer results;
} Scanner;

// Gives a request its allowance of work. A scan that uses it up fails as too slow.
void scan_refuel(void);

void scan_begin(Scanner *scanner, u32 handle, Array text);

// Where the match from `start` ends, or NONE.
u32 scan_from(Scanner *scanner, u32 start);

// The state in which a scan starts, if the pattern does not look behind.
u32 scan_first_state(const Scanner *scanner);

static inline u32 scan_known_move(const Program *program, u32 state, u32 point) {
  return states_known_move(state, kinds_known(program->kinds, point), point);
}
