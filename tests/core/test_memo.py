"""Caches stay bounded, whatever is typed."""

from tokplay_core.memo import Memo, TextMemo


def test_a_full_memo_starts_afresh():
    for memo in (Memo(str.upper, capacity=4), TextMemo(str.upper, capacity=4)):
        assert "".join(memo[letter] for letter in "abcdefghij") == "ABCDEFGHIJ"
        assert set(memo) == {"i", "j"}


def test_long_texts_are_not_kept():
    memo = TextMemo(str.upper)
    assert memo["x" * 1000] == "X" * 1000
    assert not memo
