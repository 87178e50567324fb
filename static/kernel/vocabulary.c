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
static Array spellings;

// Most look-ups find nothing, which a bit for each hash tells without waiting for a slot. It is set
// for entries and merges, and for the entries' beginnings if the model looks for longer ones.
void make_known(u32 hash) { sieve[scaled(hash, 2 * slot_count)] |= 1 << hash % 8; }
bool may_be_known(u32 hash) { return sieve[scaled(hash, 2 * slot_count)] >> hash % 8 & 1; }

static inline Slot *slot_for(u32 hash, Array head, Array rest) {
  for (Slot *slot = slots + scaled(hash, slot_count);; slot++) {
    if (slot == slots + slot_count) slot = slots;
    if (!slot->end) return slot;
    const u32 *entry = spellings.at + slot->start;
    if (slot->hash == hash && slot->end - slot->start == head.length + rest.length &&
        starts_with(entry, head) && starts_with(entry + head.length, rest))
      return slot;
  }
}

// The id of the entry that is `head` and then `rest`, or NONE.
u32 find_hashed(u32 hash, Array head, Array rest) {
  if (!may_be_known(hash)) return NONE;
  const Slot *slot = slot_for(hash, head, rest);
  return slot->end ? slot->id : NONE;
}

u32 find(Array text) { return find_hashed(hash_array(HASH_SEED, text), (Array){}, text); }

APART static void add_entry(u32 id, u32 start, u32 end) {
  u32 hash = HASH_SEED;
  for (u32 at = start; at < end; at++) {
    hash = hash_step(hash, spellings.at[at]);
    if (at + 1 == end || model.kind == UNIGRAM || model.kind == WORDPIECE) make_known(hash);
  }
  *slot_for(hash, (Array){}, slice(spellings, start, end)) = (Slot){hash, id, start, end};
}

void load_vocabulary(void) {
  model = *(const Options *)take_exactly(sizeof(Options) / sizeof(u32)).at;
  prefix = take(), suffix = take(), spellings = take();
  Array alias_ids = take(), lengths = take();
  require(lengths.length == (u64)model.id_count + alias_ids.length && lengths.length < 1 << 26);
  require(model.kind <= WORDPIECE && (model.unknown == NONE || model.unknown < model.id_count));
  slots = allocate(slot_count = lengths.length * 3 / 2 + 16, sizeof(Slot));
  sieve = allocate(slot_count, 2);
  for (u32 i = 0, start = 0; i < lengths.length; start += lengths.at[i++]) {
    u32 id = i < model.id_count ? i : alias_ids.at[i - model.id_count];
    require(id < model.id_count && lengths.at[i] <= spellings.length - start);
    if (lengths.at[i]) add_entry(id, start, start + lengths.at[i]);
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
