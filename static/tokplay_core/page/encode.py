"""`window.tokplay.encode`, packed: as JSON, tokens take longer to send than to find."""

import json
from array import array
from typing import Any

from tokplay_core.codec import Codec


def packed(tokenizer: Codec, **arguments: Any) -> bytes:
    """What js/engine/encoded.js reads: the count, the columns, and JSON with each string once."""
    encoding = tokenizer.encoding(**arguments)
    distinct = list(set(encoding.ids))
    strings = [distinct, list(map(tokenizer.string_of, distinct)), encoding.spellings]
    columns = (getattr(encoding, name) for name in encoding.COLUMNS)
    return b"".join([array("i", [len(encoding)]), *columns, json.dumps(strings).encode()])
