"""Whether a chat model's quotation is really in the text, and where."""

import html
import json
import re
from functools import lru_cache

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.passages import source_passages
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
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\[nrt"/\\]|&#?\w{2,8};')


def _unescaped(text: str) -> tuple[str, list[int]]:
    """Without JSON's and HTML's escapes, and for each character and the end, the text's place."""
    parts, places, done = [], [], 0
    for found in _ESCAPE.finditer(text):
        meant = html.unescape(found[0]) if found[0][0] == "&" else json.loads(f'"{found[0]}"')
        start, end = found.span()
        parts += [text[done:start], meant]
        places += [
            *range(done, start),
            *(start + n * (end - start) // len(meant) for n in range(len(meant))),
        ]
        done = end
    return "".join([*parts, text[done:]]), [*places, *range(done, len(text) + 1)]


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return plain(word).casefold()


@remembered
def _searchable(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The text's words between spaces, and the text's own place for each start and end there."""
    words, starts, ends, at = [], {}, {}, 0
    meant, places = _unescaped(text)
    for found in _WORD.finditer(meant):
        words.append(word := _folded(found[0]))
        start, at = at, at + len(word) + 1
        starts[start], ends[at] = places[found.start()], places[found.end()]
    return f" {' '.join(words)} ", starts, ends


@lru_cache(maxsize=256)
def find_quote(quote: str, text: str) -> Span | None:
    """Its words must be there in a row, but for gaps that it marks with dots."""
    joined, starts, ends = _searchable(text)
    parts = [
        " ".join(map(_folded, _WORD.findall(part))) for part in _GAP.split(_unescaped(quote)[0])
    ]
    first = cursor = -1
    for part in filter(None, parts):
        at = joined.find(f" {part} ", max(cursor, 0))
        skipped = joined[cursor:at] if cursor >= 0 else ""
        if at < 0 or (skipped.count(" ") <= _SHORT_GAP_WORDS and _NEGATION.search(skipped)):
            return None
        first, cursor = at if first < 0 else first, at + len(part) + 1
    return None if first < 0 else Span(starts[first], ends[cursor])


def place_of(quote: str, source: str) -> Span | None:
    """The whole sentences that a quote is from or, if the model has tidied it, the closest one."""
    if not quote:
        return None
    passages, span = source_passages(source), find_quote(quote, source)
    numbers = passages.within(span) if span else [passages.closest(quote)]
    spans = [passages.sentences[number].span for number in numbers if number is not None]
    return Span(spans[0].start, spans[-1].end) if spans else span
