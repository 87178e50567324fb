// Rewrites each character by a table, and notes where the new ones come from. Python fills the
// table in, as texts bring characters that it lacks. The twin of normalizers/character_map.py.
#pragma once

// The reply: the characters that the table lacks; if none, the new text and any moved origins.
void characters_map(void);
