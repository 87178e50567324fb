#include "search.h"

#include "host.h"

void search_begin(Search *search, u32 handle, Array text) {
  scan_begin(&search->scanner, handle, text);
  search->end = NONE;
  search->from = 0;
}

// Most words end where the first character that they cannot take begins the next. This finds a run
// of such matches by their known moves. Nothing branches on where one ends, which a processor
// would guess wrong once for each.
NOINLINE static u32 find_adjoining(Search *search) {
  const Scanner *scanner = &search->scanner;
  if (scanner->program->behind_count) return 0;
  const u32 first = scan_first_state(scanner);
  const Kinds *kinds = scanner->program->kinds;
  const u32 *moves = states_moves();
  const Array text = scanner->text;
  const u32 start = search->from;
  const u32 stop = MIN(text.length, start + MOST_MATCHES);
  if (start >= stop) return 0;
  search->bounds[0] = start;
  u32 *end = search->bounds + 1;
  u32 move = moves[first + kinds_known(kinds, text.at[start])];
  for (u32 at = start + 1; at < stop && states_target(move) > DEAD; at++) {
    const u32 *of_kind = moves + kinds_known(kinds, text.at[at]);
    u32 afresh = of_kind[first];
    move = of_kind[states_target(move)];
    bool has_ended = move == (DEAD | ENDS_MATCH);
    *end = at;
    end += has_ended;
    move = has_ended ? afresh : move;
  }
  bool is_open = stop == text.length && states_target(move) > DEAD;
  if (is_open && states_known_rare_move(states_target(move), END_OF_TEXT) & ENDS_MATCH) {
    *end = stop;
    end++;
  }
  return end - search->bounds - 1;
}

// The first place from `start` at which a match is not known to fail at once.
static inline u32 skip_hopeless(const Scanner *scanner, u32 start) {
  const Program program = *scanner->program;
  if (program.behind_count) return start;
  const Array text = scanner->text;
  u32 first = scan_first_state(scanner);
  while (start < text.length && scan_known_move(&program, first, text.at[start]) == DEAD) start++;
  return start;
}

// As in the reference engines, the search steps on after an empty match, and passes over one that
// touches the match before it.
static u32 find_one(Search *search) {
  for (u32 start = search->from; start <= search->scanner.text.length; start++) {
    start = skip_hopeless(&search->scanner, start);
    u32 end = scan_from(&search->scanner, start);
    if (end == NONE || end == search->end) continue;
    host_require(end >= start);
    search->bounds[0] = start;
    search->bounds[1] = end;
    return 1;
  }
  return 0;
}

Array search_more(Search *search) {
  u32 count = find_adjoining(search);
  if (!count) count = find_one(search);
  if (!count) return (Array){};
  search->end = search->bounds[count];
  bool is_empty = search->end == search->bounds[0];
  search->from = search->end + is_empty;
  return (Array){search->bounds, count + 1};
}
