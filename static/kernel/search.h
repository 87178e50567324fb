// Finds all of a pattern's matches in a text.
#pragma once

#include "scan.h"

#define MOST_MATCHES 256

typedef struct {
  Scanner scanner;
  u32 end;   // Of the last match.
  u32 from;  // Where to look next.
  u32 bounds[MOST_MATCHES + 1];
} Search;

void search_begin(Search *search, u32 handle, Array text);

// The next few matches, which adjoin: where the first starts, and where each ends. It is empty
// after the last, and lasts until the next call.
Array search_more(Search *search);
