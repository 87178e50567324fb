"""The Vocabulary tab: search and filter the entries, and hand them out a screenful at a time."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, repeat
from operator import contains, eq
from typing import get_args
from weakref import WeakKeyDictionary

from tokplay_core.codec import Codec
from tokplay_core.decoding.vocabulary import Kind, Vocabulary
from tokplay_core.unicode.scripts import script_of
from tokplay_core.work import Work

_NO_SCRIPT = "None"
# Between the groups of 50,256 or 1,00,000, as any country writes them.
_THOUSANDS = re.compile(r"(?<=\d)[,.'_\s](?=\d\d\d|\d\d,\d)")
_IDS_PER_STINT = 2_000
_ALONE: dict[str, tuple[str, ...]] = {kind: (kind,) for kind in get_args(Kind)}


@cache
def _own_script(character: str) -> str:
    script = script_of(character)
    return "" if script in ("Common", "Inherited", "Any") else script


def _script(text: str) -> str:
    """That of the first character that has one."""
    return next(filter(None, map(_own_script, text)), _NO_SCRIPT)


class _Index:
    """A row for each entry, in columns. It is filled in stints, so that other work gets a turn."""

    def __init__(self, tokenizer: Codec) -> None:
        self._vocabulary = tokenizer.vocabulary
        self._added = {token.id: token.special for token in self._vocabulary.added_tokens()}
        self.filled_to = 0
        self.ids: list[int] = []
        self.pieces: list[str] = []
        self.folded: list[str] = []
        self.lengths: list[int] = []
        self.kinds: list[tuple[str, ...]] = []
        """They overlap: [UNK] is unknown, special and added."""
        self.scripts: list[str] = []
        self._last: tuple[tuple[str, ...], list[int]] = ((), [])

    def fill(self, limit: int) -> None:
        vocabulary = self._vocabulary
        limit = min(limit, vocabulary.id_limit)
        for token_id in range(self.filled_to, limit):
            if (piece := vocabulary.token(token_id)) is None:
                continue
            text = vocabulary.bytes_of(token_id).decode(errors="ignore")
            kinds = _ALONE[vocabulary.kind(token_id)]
            if token_id in self._added:
                kinds = tuple({*kinds, "added", "special" if self._added[token_id] else "added"})
            self.ids.append(token_id)
            self.kinds.append(kinds)
            self.pieces.append(piece)
            self.folded.append(text.casefold())
            self.lengths.append(len(text))
            self.scripts.append(_script(text))
        self.filled_to = max(self.filled_to, limit)

    def select(self, query: str, kind: str, script: str, order: str) -> list[int]:
        """The matching ids. Scrolling asks for the same ones again and again."""
        if self._last[0] != (query, kind, script, order):
            self.fill(self._vocabulary.id_limit)
            rows: Sequence[int] = self._match(query) if query else range(len(self.ids))
            if kind:
                rows = [row for row in rows if kind in self.kinds[row]]
            if script:
                rows = [row for row in rows if self.scripts[row] == script]
            if order == "longest":
                rows = sorted(rows, key=self.lengths.__getitem__, reverse=True)
            self._last = ((query, kind, script, order), list(map(self.ids.__getitem__, rows)))
        return self._last[1]

    def _match(self, query: str) -> list[int]:
        """That id, that piece, that word, then texts that hold it, then pieces that hold it."""
        rows = range(len(self.ids))
        number = _THOUSANDS.sub("", query.strip())
        wanted_id = int(number) if number.isdecimal() and len(number) < 10 else None
        # The table writes these three with a backslash, so that is how people type them.
        unescaped = query.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r")
        needles = dict.fromkeys((unescaped.casefold(), query.casefold()))
        in_text = [
            row
            for needle in needles
            for row in compress(rows, map(contains, self.folded, repeat(needle)))
        ]
        in_piece = list(compress(rows, map(contains, self.pieces, repeat(query))))
        ranked = chain(
            () if wanted_id is None else compress(rows, map(eq, self.ids, repeat(wanted_id))),
            (row for row in in_piece if self.pieces[row] == query),
            (row for row in in_text if self.folded[row].removeprefix(" ") in needles),
            in_text,
            in_piece,
        )
        return list(dict.fromkeys(ranked))


_INDEXES: WeakKeyDictionary[Codec, _Index] = WeakKeyDictionary()


def _index(tokenizer: Codec) -> _Index:
    if tokenizer not in _INDEXES:
        _INDEXES[tokenizer] = _Index(tokenizer)
    return _INDEXES[tokenizer]


def survey(tokenizer: Codec) -> Work[dict[str, object]]:
    """Index the entries, and count them by kind and by script."""
    index, limit = _index(tokenizer), tokenizer.vocabulary.id_limit
    while index.filled_to < limit:
        index.fill(index.filled_to + _IDS_PER_STINT)
        yield index.filled_to / limit
    kinds = Counter(chain.from_iterable(index.kinds))
    return {"kinds": kinds, "scripts": Counter(index.scripts).most_common()}


def search(
    tokenizer: Codec,
    *,
    query: str = "",
    kind: str = "",
    script: str = "",
    order: str = "id",
    start: int = 0,
    count: int = 100,
) -> dict[str, object]:
    vocabulary, index = tokenizer.vocabulary, _index(tokenizer)
    if query or kind or script or order != "id" or index.filled_to == vocabulary.id_limit:
        ids = index.select(query, kind, script, order)
        total = len(ids)
    else:
        # The plain list need not wait for the whole index.
        while len(index.ids) < start + count and index.filled_to < vocabulary.id_limit:
            index.fill(index.filled_to + count)
        ids, total = index.ids, vocabulary.base_size + vocabulary.added_size
    return {"total": total, "rows": [_row(vocabulary, n) for n in ids[start : start + count]]}


def _row(vocabulary: Vocabulary, token_id: int) -> dict[str, object]:
    data = vocabulary.bytes_of(token_id)
    whole_characters = data.decode(errors="ignore")
    return {
        "id": token_id,
        "piece": vocabulary.token(token_id),
        "text": vocabulary.text_of(token_id),
        "bytes": list(data),
        "kind": vocabulary.kind(token_id),
        "script": _script(whole_characters),
        "length": len(whole_characters),
    }
