// Finds a pattern's matches in a text. The twin of regex/matching.py.
#pragma once

#include "buffer.h"
#include "program.h"

#define MOST_MATCHES 256

typedef struct {
  u32 end;   // Of the last match.
  u32 from;  // Where to look next.
  Array text;
  u32 handle;
  const Program *program;
  Buffer marks;  // What long scans leave for later ones.
  u32 marks_epoch;
  Buffer results;
  u32 bounds[MOST_MATCHES + 1];
} Search;

// Gives a request its allowance of work. A search that uses it up fails as too slow.
void search_refuel(void);

void search_begin(Search *search, u32 handle, Array text);

// The next few matches, which adjoin: where the first starts, and where each ends. It is empty
// after the last, and lasts until the next call.
Array search_more(Search *search);
