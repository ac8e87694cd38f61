"""Changes of one number or one name, which an NLI model often takes for the same statement."""

from collections.abc import Iterator

import regex

from sumgate.harness.text.figures import Figures
from sumgate.harness.text.words import STOPWORDS, tokens

_WORD_OR_STOP = regex.compile(r"\w+|[.!?:;,()]")


def _has_other_figure(statement: str, evidence: str, surroundings: str) -> bool:
    stated = Figures(statement)
    return bool(
        stated.unsupported_by(Figures(surroundings)) and Figures(evidence).left_out_of(stated)
    )


def _names(text: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Capitalised words, with their neighbours. One that opens a sentence may be any word."""
    words = [".", *_WORD_OR_STOP.findall(text), "."]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        is_name = word.istitle() and (before not in ".!?:" or after.istitle())
        if is_name and word.lower() not in STOPWORDS:
            yield word.lower(), (before.lower(), after.lower() if after.isalnum() else ".")


def _has_other_name(statement: str, evidence: str, surroundings: str) -> bool:
    """Whether the evidence has, between the same two words, a name that the statement lacks."""

    def places(text: str, other: str) -> set[tuple[str, str]]:
        # The first letters are enough to tell "Dan" for "Daniel", or "Spain" for "Spanish".
        known = {token[:3] for token in tokens(other)}
        return {place for name, place in _names(text) if name[:3] not in known}

    return bool(places(statement, surroundings) & places(evidence, statement))


def conflicts(statement: str, evidence: str, surroundings: str) -> bool:
    """The statement has what the surroundings lack, and the evidence has another in its place."""
    return _has_other_figure(statement, evidence, surroundings) or _has_other_name(
        statement, evidence, surroundings
    )
