"""Who says what in a thread, a call or a meeting."""

from collections import Counter
from typing import NamedTuple

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.sentences import Span

_CLOCK = r"[\[(]?(?:\d[\d/.-]{5,9},?[\ T])?\d\d?:\d\d[\d:.,]*(?:\ ?[AaPp][Mm])?[\])]?"
_NAME = r"[@\#]?\p{L}[\w.'’\#-]*(?:\ [\p{Lu}\d][\w.'’-]*|\ (?:de|van|von|der|da|al)(?=\ )){0,4}"
_LABEL = lazy_regex(
    rf"""(?:^[^\S\n]*(?:[->*]\ )?(?:{_CLOCK}\ (?:-\ )?)?|(?<=\ \.\ ))
    (?: \**(?<name>{_NAME})(?:\ \((?<role>[^()\n:]{{1,40}})\))?\**
        (?:\ {_CLOCK})?(?::\**(?:\s+|$)|：)
      | \[(?<name>\p{{L}}[\w\ .'-]{{0,30}})\]:?\s+
      | <(?<name>\p{{L}}[\w.-]{{0,30}})>\ +
      | (?<name>{_NAME})\ +{_CLOCK}\ *\n
      | From:\ +"?(?<name>{_NAME})"?(?:\ *<[^>\n]*>)?\ *\n(?:[A-Z][\w-]+:\ .*\n)+ )""",
    regex.VERBOSE | regex.MULTILINE | regex.POSIX,
)
_PERSONAL = lazy_regex(r"\b(?:I|[Ww]e|[Yy]ou|[Mm]y|i)\b|[?？]")

_I = lazy_regex(r"\b[Ii](?:'(?<short>m|ll|ve|d)| (?<verb>am|have|do|don't|haven't))?\b(?![.'-]\w)")
_THIRD_PERSON = {
    "m": "is", "ll": "will", "ve": "has", "d": "would", "am": "is", "have": "has", "do": "does",
    "don't": "doesn't", "haven't": "hasn't",
}  # fmt: skip
_ME = lazy_regex(r"\b(?:(?<owner>[Mm]y|mine)|me)\b")


class Turn(NamedTuple):
    speaker: str
    """Empty for text that nobody speaks, such as a title."""
    span: Span
    role: str = ""


def find_turns(text: str) -> list[Turn]:
    """Turns that cover the text but for their labels. Text that is no dialogue is one turn."""
    labels = list(_LABEL.finditer(text))
    times = Counter(label["name"] for label in labels)
    # A form has labels too, but none returns, and nobody in it says "I" or "you".
    if not labels or (max(times.values()) < 2 and not _PERSONAL.search(text, labels[0].end())):
        return [Turn("", Span(0, len(text)))]
    if len(labels) == 1 and "\n" in text[labels[0].end() :].strip() and labels[0][0][:5] != "From:":
        return [Turn("", Span(0, len(text)))]
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return [Turn("", Span(0, labels[0].start()))] + [
        Turn(label["name"].strip("#@"), Span(label.end(), end), label["role"] or "")
        for label, end in zip(labels, ends, strict=True)
    ]


def in_third_person(sentence: str, speaker: str) -> str:
    """ "I'll call my bank" as "Ann will call Ann's bank"."""

    def subject(match: regex.Match[str]) -> str:
        verb = match["short"] or match["verb"]
        return f"{speaker} {_THIRD_PERSON[verb]}" if verb else speaker

    named = _I.sub(subject, sentence)
    return _ME.sub(lambda match: f"{speaker}'s" if match["owner"] else speaker, named)
