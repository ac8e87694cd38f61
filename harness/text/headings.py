"""Sections, found by a plain text's own headings and chapters."""

from collections.abc import Sequence

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.sentences import Span
from sumgate.harness.text.words import is_blank

_HEADING = lazy_regex(
    r"""^[^\S\n]*(?:
        \#{1,6}\ +\S.{0,150}
      | (?i:chapter|part|book|section|article|act|schedule|appendix|kapitel|chapitre|глава)
        \ +(?:\d[\d.]*|[IVXLC]+|\p{Lu}\p{L}*)(?:[ .:—–-].{0,80}(?<![.,;]))?\.?
      | (?:\d{1,2}(?:\.\d{1,2})*\.?|[IVXL]+\.)\ +\p{Lu}.{0,70}(?<![.,;:?!\s])
      | 第.{1,6}[章节回].{0,30}
    )[^\S\n]*$""",
    regex.MULTILINE | regex.VERBOSE,
)
# A short line that stands alone and ends in no punctuation.
_BARE_HEADING = lazy_regex(r"(?<=\A|\n\n)\p{Lu}[^\n]{0,60}[\p{L}\d)](?=\n\n\P{Ll})")


def _starts_of_headings(text: str) -> list[int]:
    for pattern in (_HEADING, _BARE_HEADING):
        headings = list(pattern.finditer(text))
        if len(headings) > 1:
            # A heading with nothing under it, such as a part's, joins the next.
            bodies = [0, *(heading.end() for heading in headings)]
            pairs = zip(headings, bodies, strict=False)
            return [h.start() for h, body in pairs if not is_blank(text[body : h.start()])]
    return []


def _starts_of_sections(text: str, sections: Sequence[tuple[str, str]]) -> list[int]:
    """Empty unless the text holds the sections word for word, in order."""
    starts, cursor = [], 0
    for heading, section in sections:
        body = section.strip()
        found = text.find(body, cursor)
        if found < 0:
            return []
        if body:
            title = text.rfind(heading, cursor, found)
            starts.append(found if title < 0 else title)
            cursor = found + len(body)
    return starts[1:]


def section_spans(text: str, sections: Sequence[tuple[str, str]] = ()) -> list[Span]:
    """Spans that cover the whole text, by its sections' titles and texts, or else its headings."""
    starts = _starts_of_sections(text, sections) or _starts_of_headings(text)
    return list(map(Span, [0, *starts], [*starts, len(text)]))
