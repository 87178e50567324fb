// The model's options and entries, and what all models do with them.
#include "kernel.h"

Options model;
Array prefix, suffix;
Buffer word_tokens;

// Waiting for memory is most of a look-up's time, so a slot holds all but the text itself.
typedef struct {
  u32 hash, id, start, end;
} Slot;

static Slot *slots;
static u32 slot_count, byte_ids[256];
static u8 *sieve;
static const u8 *spellings;  // In UTF-8.

// Most look-ups find nothing, which a bit for each hash tells without waiting for a slot. It is set
// for entries and merges, and for the entries' beginnings if the model looks for longer ones.
void make_known(u32 hash) { sieve[scaled(hash, 2 * slot_count)] |= 1 << hash % 8; }
bool may_be_known(u32 hash) { return sieve[scaled(hash, 2 * slot_count)] >> hash % 8 & 1; }

static inline u32 next_point(u32 *at, u32 end) {
  u32 point = spellings[(*at)++];
  if (point < 0x80) return point;
  point &= point < 0xE0 ? 0x1F : point < 0xF0 ? 0x0F : 0x07;
  while (*at < end && spellings[*at] >> 6 == 2) point = point << 6 | (spellings[(*at)++] & 0x3F);
  return point;
}

static inline bool spells(const Slot *slot, Array head, Array rest) {
  u32 at = slot->start;
  for (u32 i = 0; i < head.length + rest.length; i++) {
    u32 point = i < head.length ? head.at[i] : rest.at[i - head.length];
    if (at == slot->end || next_point(&at, slot->end) != point) return false;
  }
  return at == slot->end;
}

static inline Slot *home(u32 hash) { return slots + scaled(hash, slot_count); }
static inline Slot *after(Slot *slot) { return slot + 1 == slots + slot_count ? slots : slot + 1; }

// The id of the entry that is `head` and then `rest`, or NONE.
u32 find_hashed(u32 hash, Array head, Array rest) {
  if (!may_be_known(hash)) return NONE;
  for (Slot *slot = home(hash); slot->end; slot = after(slot))
    if (slot->hash == hash && spells(slot, head, rest)) return slot->id;
  return NONE;
}

u32 find(Array text) { return find_hashed(hash_array(HASH_SEED, text), (Array){}, text); }

APART static Slot hashed(u32 id, u32 start, u32 end) {
  u32 hash = HASH_SEED;
  for (u32 at = start; at < end;) {
    hash = hash_step(hash, next_point(&at, end));
    if (at == end || model.kind == UNIGRAM || model.kind == WORDPIECE) make_known(hash);
  }
  return (Slot){hash, id, start, end};
}

static inline bool are_alike(const Slot *one, const Slot *other) {
  u32 size = one->end - one->start, at = 0;
  if (one->hash != other->hash || other->end - other->start != size) return false;
  while (at < size && spellings[one->start + at] == spellings[other->start + at]) at++;
  return at == size;
}

// Of two entries with one spelling, the later wins.
APART static void add_entries(const Slot *entries, u32 count) {
  for (u32 i = 0; i < count; i++) touch(home(entries[i].hash));
  for (u32 i = 0; i < count; i++) {
    Slot *slot = home(entries[i].hash);
    while (slot->end && !are_alike(slot, entries + i)) slot = after(slot);
    *slot = entries[i];
  }
}

void load_vocabulary(void) {
  model = *(const Options *)take_exactly(sizeof(Options) / sizeof(u32)).at;
  prefix = take(), suffix = take();
  Array utf8 = take(), alias_ids = take(), lengths = take();
  spellings = (const u8 *)utf8.at;
  require(lengths.length == (u64)model.id_count + alias_ids.length && lengths.length < 1 << 26);
  require(model.kind <= WORDPIECE && (model.unknown == NONE || model.unknown < model.id_count));
  slots = allocate(slot_count = lengths.length * 3 / 2 + 16, sizeof(Slot));
  sieve = allocate(slot_count, 2);
  Slot batch[BATCH];
  for (u32 i = 0, start = 0, waiting = 0; i < lengths.length; start += lengths.at[i++]) {
    u32 id = i < model.id_count ? i : alias_ids.at[i - model.id_count];
    require(id < model.id_count && lengths.at[i] <= 4 * utf8.length - start);
    if (lengths.at[i]) batch[waiting++] = hashed(id, start, start + lengths.at[i]);
    if (waiting == BATCH || i + 1 == lengths.length) add_entries(batch, waiting), waiting = 0;
  }
  for (u32 byte = 0; byte < 256; byte++) {
    const char *digits = "0123456789ABCDEF";
    u32 name[] = {'<', '0', 'x', digits[byte / 16], digits[byte % 16], '>'};
    byte_ids[byte] = find((Array){name, 6});
  }
}

u32 unknown_for(Array text) {
  if (model.unknown == NONE) fail(UNSPELLABLE, text);
  return model.unknown;
}

u32 byte_id(u32 point, u32 index) { return byte_ids[utf8_byte(point, utf8_size(point), index)]; }

// Whether byte fallback is on, and has a token for each byte of the text.
bool has_bytes(Array text) {
  if (!model.falls_back_to_bytes) return false;
  for (u32 at = 0; at < text.length; at++)
    for (u32 i = 0; i < utf8_size(text.at[at]); i++)
      if (byte_id(text.at[at], i) == NONE) return false;
  return true;
}

void add_token(u32 id, u32 start, u32 end) {
  u32 *token = extend(&word_tokens, 3);
  token[0] = id, token[1] = start, token[2] = end;
}
