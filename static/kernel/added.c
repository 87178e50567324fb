#include "added.h"

#include "host.h"
#include "request.h"

void added_load(Added *added) {
  added->ids = request_take();
  added->bounds = request_take_exactly(added->ids.length + 1).at;
  added->texts = request_take();
  for (u32 i = 0; i < added->ids.length; i++) {
    u32 start = added->bounds[i];
    u32 end = added->bounds[i + 1];
    host_require(start < end && end <= added->texts.length);
    added->may_open[added->texts.at[start] % OPENINGS] = true;
  }
}

static inline Array text_of(const Added *added, u32 token) {
  return array_slice(added->texts, added->bounds[token], added->bounds[token + 1]);
}

// Of some tokens that agree up to `depth`, the first whose character there is at least `point`.
static inline u32 first_from(const Added *added, Span tokens, u32 depth, u32 point) {
  while (tokens.start < tokens.end) {
    u32 middle = (tokens.start + tokens.end) / 2;
    Array text = text_of(added, middle);
    if (depth < text.length && text.at[depth] >= point) {
      tokens.end = middle;
    } else {
      tokens.start = middle + 1;
    }
  }
  return tokens.start;
}

// It is empty if no token starts here.
static Token longest_at(const Added *added, Array text, u32 start) {
  Token longest = {NONE, start, start};
  Span tokens = {0, added->ids.length};
  for (u32 at = start; at < text.length; at++) {
    u32 depth = at - start;
    tokens.start = first_from(added, tokens, depth, text.at[at]);
    tokens.end = first_from(added, tokens, depth, text.at[at] + 1);
    if (tokens.start == tokens.end) break;
    if (text_of(added, tokens.start).length == depth + 1) {
      longest = (Token){added->ids.at[tokens.start], start, at + 1};
    }
  }
  return longest;
}

NOINLINE Token added_find(const Added *added, Array text, u32 start) {
  for (; start < text.length; start++) {
    if (!added->may_open[text.at[start] % OPENINGS]) continue;
    Token token = longest_at(added, text, start);
    if (token.end > start) return token;
  }
  return (Token){NONE, text.length, text.length};
}
