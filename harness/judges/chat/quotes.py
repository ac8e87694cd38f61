"""Whether a chat model's quotation is really in the text, and where."""

from functools import lru_cache

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.remembering import remembered
from sumgate.harness.text.sentences import Span
from sumgate.harness.text.typography import plain
from sumgate.harness.text.words import UNSPACED

# Punctuation is typography, except where it is part of a number or of "can't".
_WORD = lazy_regex(
    rf"""(?:(?<!\w)[-−])?\d+(?:[.,:]\d+)* | [\p{{Sc}}%{UNSPACED}]
      | [[\p{{L}}\p{{M}}]--[{UNSPACED}]][[\p{{L}}\p{{M}}\p{{DI}}]--[{UNSPACED}]]*(?:['’]t\b)?""",
    regex.VERBOSE | regex.VERSION1,
)
_GAP = lazy_regex(r"\. ?\. ?\.|…")
_NEGATION = lazy_regex(r"\b(?:not|no|never|cannot|without)\b|n't")
_SHORT_GAP_WORDS = 3


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return plain(word).casefold()


@remembered
def _searchable(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The text's words between spaces, and the text's own place for each start and end there."""
    words, starts, ends, at = [], {}, {}, 0
    for found in _WORD.finditer(text):
        words.append(word := _folded(found[0]))
        start, at = at, at + len(word) + 1
        starts[start], ends[at] = found.span()
    return f" {' '.join(words)} ", starts, ends


@lru_cache(maxsize=256)
def find_quote(quote: str, text: str) -> Span | None:
    """Its words must be there in a row, but for gaps that it marks with dots."""
    joined, starts, ends = _searchable(text)
    parts = [" ".join(map(_folded, _WORD.findall(part))) for part in _GAP.split(quote)]
    first = cursor = -1
    for part in filter(None, parts):
        at = joined.find(f" {part} ", max(cursor, 0))
        skipped = joined[cursor:at] if cursor >= 0 else ""
        if at < 0 or (skipped.count(" ") <= _SHORT_GAP_WORDS and _NEGATION.search(skipped)):
            return None
        first, cursor = at if first < 0 else first, at + len(part) + 1
    return None if first < 0 else Span(starts[first], ends[cursor])
