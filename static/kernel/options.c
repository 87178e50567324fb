#include "options.h"

#include "host.h"
#include "request.h"

Options options;
Array options_prefix;
Array options_suffix;

void options_load(void) {
  options = *(const Options *)request_take_exactly(WORDS_IN(Options)).at;
  options_prefix = request_take();
  options_suffix = request_take();
  host_require(options.kind <= WORDPIECE);
  host_require(options.unknown_id == NONE || options.unknown_id < options.id_count);
}
