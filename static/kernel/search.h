// Finds a pattern's matches in a text. The twin of regex/matching.py.
#pragma once

#include "buffer.h"
#include "program.h"

typedef struct {
  u32 start;  // Of the last match.
  u32 end;
  u32 from;  // Where to look next.
  Array text;
  u32 handle;
  const Program *program;
  Buffer marks;  // What long scans leave for later ones.
  u32 marks_epoch;
  Buffer results;
} Search;

// Gives a request its allowance of work. A search that uses it up fails as too slow.
void search_refuel(void);

void search_begin(Search *search, u32 handle, Array text);

// Sets `start` and `end`, if there is another match.
bool search_next(Search *search);
