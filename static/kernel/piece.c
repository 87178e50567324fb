#include "piece.h"

#include "utf8.h"

Piece piece_with_prefix(Piece piece, u32 character, PieceRoom *room) {
  u32 length = piece.text.length + 1;
  u32 *text = buffer_reserve(&room->text, length);
  u32 *origins = buffer_reserve(&room->origins, length);
  text[0] = character;
  array_copy(text + 1, piece.text);
  origins[0] = piece_origin(&piece, 0);
  for (u32 at = 1; at < length; at++) origins[at] = piece_origin(&piece, at - 1);
  return (Piece){{text, length}, origins, 0};
}

Piece piece_with_spaces_marked(Piece piece, u32 marker, PieceRoom *room) {
  u32 *text = buffer_reserve(&room->text, piece.text.length);
  for (u32 at = 0; at < piece.text.length; at++) {
    text[at] = piece.text.at[at] == ' ' ? marker : piece.text.at[at];
  }
  piece.text.at = text;
  return piece;
}

Piece piece_in_bytes(Piece piece, const u32 *alphabet, PieceRoom *room) {
  u32 *text = buffer_reserve(&room->text, 4ull * piece.text.length);
  u32 *origins = buffer_reserve(&room->origins, 4ull * piece.text.length);
  u32 length = 0;
  for (u32 at = 0; at < piece.text.length; at++) {
    u32 point = piece.text.at[at];
    for (u32 i = 0; i < utf8_size(point); i++) {
      text[length] = alphabet[utf8_byte(point, i)];
      origins[length] = piece_origin(&piece, at);
      length++;
    }
  }
  return (Piece){{text, length}, origins, 0};
}
