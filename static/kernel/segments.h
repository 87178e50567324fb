// Segments to tokens. The twin of pipeline/plain.py.
#pragma once

// The reply: the count of tokens after each segment, and then what columns.h adds.
void segments_encode(void);
