// A part of a segment, and the steps that rewrite one. The twin of pre_tokenizers/steps.py.
#pragma once

#include "buffer.h"

// Without `origins`, the characters come from `first` and the places after it.
typedef struct {
  Array text;
  const u32 *origins;
  u32 first;
} Piece;

// Where a rewritten piece is kept, until the next is written there.
typedef struct {
  Buffer text;
  Buffer origins;
} PieceRoom;

// Where a character stands in the input. -1 is the library's empty span at the start.
static inline i32 piece_origin(const Piece *piece, u32 at) {
  return piece->origins ? piece->origins[at] : piece->first + at;
}

static inline Piece piece_slice(const Piece *piece, u32 start, u32 end) {
  const u32 *origins = piece->origins ? piece->origins + start : 0;
  return (Piece){array_slice(piece->text, start, end), origins, piece->first + start};
}

Piece piece_with_prefix(Piece piece, u32 character, PieceRoom *room);
Piece piece_with_spaces_marked(Piece piece, u32 marker, PieceRoom *room);

// `alphabet` has a character for each of the 256 bytes.
Piece piece_in_bytes(Piece piece, const u32 *alphabet, PieceRoom *room);
