// Which pairs merge, and into what: by BPE's list of merges, or by tiktoken's ranks.
#pragma once

#include "array.h"

void merges_load(void);

// The rank of a pair of ids, or NONE. `text` is what the two spell, by which tiktoken goes.
u32 merges_rank(u32 left, u32 right, Array text);

u32 merges_merged_id(u32 rank);
