// The model's options and entries, and what all models do with them.
#include "kernel.h"

Options model;
Array prefix, suffix;
Buffer word_tokens;

typedef struct {
  u32 hash, entry;  // Entries count from 1, so that 0 is a free slot.
} Slot;

static Slot *slots;
static u32 slot_bits;
static u8 *beginnings;  // A bit for the hash of each entry's every beginning.
static Array spellings, alias_ids;
static u32 *ends;
static u32 byte_ids[256];

static inline u32 beginning_bit(u32 hash) { return hash >> (32 - slot_bits - 4); }

// No means that no entry starts so, which ends a search for longer ones.
bool may_start_entry(u32 hash) {
  return beginnings[beginning_bit(hash) / 8] >> beginning_bit(hash) % 8 & 1;
}

static inline Slot *slot_for(u32 hash, Array head, Array rest) {
  for (u32 at = hash >> (32 - slot_bits);; at = (at + 1) & ((1u << slot_bits) - 1)) {
    Slot *slot = slots + at;
    if (!slot->entry) return slot;
    if (slot->hash != hash) continue;
    Array entry = slice(spellings, ends[slot->entry - 1], ends[slot->entry]);
    if (entry.length == head.length + rest.length && starts_with(entry.at, head) &&
        starts_with(entry.at + head.length, rest))
      return slot;
  }
}

// The id of the entry that is `head` and then `rest`, or NONE.
u32 find_hashed(u32 hash, Array head, Array rest) {
  u32 entry = may_start_entry(hash) ? slot_for(hash, head, rest)->entry : 0;
  return entry > model.id_count ? alias_ids.at[entry - 1 - model.id_count] : entry - 1;
}

u32 find(Array text) { return find_hashed(hash_array(HASH_SEED, text), (Array){}, text); }

APART static void add_entry(u32 entry) {
  Array text = slice(spellings, ends[entry - 1], ends[entry]);
  u32 hash = HASH_SEED;
  for (u32 i = 0; i < text.length; i++) {
    hash = hash_step(hash, text.at[i]);
    beginnings[beginning_bit(hash) / 8] |= 1 << beginning_bit(hash) % 8;
  }
  if (text.length) *slot_for(hash, (Array){}, text) = (Slot){hash, entry};
}

void load_vocabulary(void) {
  model = *(const Options *)take_exactly(sizeof(Options) / sizeof(u32)).at;
  prefix = take(), suffix = take(), alias_ids = take(), spellings = take();
  Array lengths = take();
  require(lengths.length == (u64)model.id_count + alias_ids.length && lengths.length < 1 << 26);
  require(model.kind <= WORDPIECE && (model.unknown == NONE || model.unknown < model.id_count));
  for (u32 i = 0; i < alias_ids.length; i++) require(alias_ids.at[i] < model.id_count);

  for (slot_bits = 4; 1u << slot_bits < lengths.length * 3 / 2;) slot_bits++;
  slots = allocate(1u << slot_bits, sizeof(Slot));
  beginnings = allocate(1u << slot_bits, 2);
  ends = allocate(lengths.length + 1, sizeof(u32));
  for (u32 i = 0; i < lengths.length; i++) {
    require(lengths.at[i] <= spellings.length - ends[i]);
    ends[i + 1] = ends[i] + lengths.at[i];
    add_entry(i + 1);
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
