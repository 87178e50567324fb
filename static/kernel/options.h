// The model's options.
#pragma once

#include "array.h"

typedef enum { BPE, RANKS, UNIGRAM, WORDLEVEL, WORDPIECE } ModelKind;

typedef struct {
  u32 kind;
  u32 id_count;
  u32 unknown_id;
  u32 longest_word;
  u32 drops_unknowns;
  u32 fuses_unknowns;
  u32 ignores_merges;
  u32 falls_back_to_bytes;
} Options;

extern Options options;
extern Array options_prefix;  // Of an entry that goes on with a word.
extern Array options_suffix;  // Of one that ends a word.

void options_load(void);
