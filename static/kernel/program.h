// Patterns, as the programs that regex/program.py compiles them to.
#pragma once

#include "array.h"
#include "kinds.h"
#include "utf8.h"

// What a program reads after the last character. No set holds it.
#define END_OF_TEXT CODE_POINTS

typedef enum {
  MATCH,      // The match ends here.
  ONE,        // Takes a character of the set.
  FORK,       // Tries `first`, and then `second`.
  PEEK,       // Tests the next character against the set.
  PEEK_BACK,  // Tests the character before.
  LOOK,       // Tests whether the body matches, from `back` places behind.
  ATOMIC,     // Takes what the body matches.
} Operation;

// Each goes on at `first`, and a test that fails at `second`.
typedef struct {
  u32 operation;
  u32 first;
  u32 second;
  u32 subject;  // The number of a set, or where a body starts.
  u32 back;
} Instruction;

typedef struct {
  const Instruction *instructions;
  u32 entry;
  const Array *sets;  // Each is the starts and ends of its ranges, in turn.
  u32 set_count;
  u32 behind_count;  // So many of the first sets are those of PEEK_BACK.
  Kinds *kinds;
  // For each instruction, what a search notes about it.
  u64 *visits;
  struct FirstStates {
    u32 state[2];
    u32 epoch[2];
  } *first_states;
} Program;

void program_load(void);
const Program *program_for(u32 handle);
bool program_accepts(const Program *program, u32 set, u32 point);

// A bit for each of the first `count` sets, up to 64, that holds the character.
u64 program_membership(const Program *program, u32 count, u32 point);

// Gives the character its kind, if it can have one.
void program_sort(const Program *program, u32 point);
