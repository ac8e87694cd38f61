"""Changes of one number or one name, which an NLI model often takes for the same statement."""

from collections.abc import Iterator

import regex

from sumgate.harness.text.figures import Figures
from sumgate.harness.text.words import STOPWORDS, tokens

_WORD_OR_STOP = regex.compile(r"\w+|[.!?:;,()]")
# German gives every noun a capital.
_GERMAN = {"der", "das", "und", "ein", "eine", "ist", "wurde", "nicht"}


def _names(text: str) -> Iterator[tuple[str, tuple[str, str, bool]]]:
    """Capitalised words, with their neighbours. One that opens a sentence may be any word."""
    words = [".", *_WORD_OR_STOP.findall(text), "."]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        is_acronym = len(word) > 1 and word.isupper()
        is_name = word.istitle() and (before not in ".!?:" or after.istitle())
        if is_acronym or (is_name and word.lower() not in STOPWORDS):
            # An acronym is held only against another, since it may stand for any name.
            yield (
                word.lower(),
                (before.lower(), after.lower() if after.isalnum() else ".", is_acronym),
            )


def _has_other_name(statement: str, evidence: str, surroundings: str) -> bool:
    """Whether the evidence has, between the same two words, a name that the statement lacks."""
    if _GERMAN.intersection(tokens(f"{statement} {evidence}")):
        return False

    def places(text: str, other: str) -> set[tuple[str, str, bool]]:
        known = {token for token in tokens(other) if token not in STOPWORDS and len(token) > 1}
        return {
            place
            for name, place in _names(text)
            # "Dan" may be "Daniel".
            if not any(name.startswith(word) or word.startswith(name) for word in known)
        }

    return bool(places(statement, surroundings) & places(evidence, statement))


def conflicts(statement: str, evidence: str, surroundings: str) -> bool:
    """The statement has what the surroundings lack, and the evidence has another in its place."""
    other_figure = Figures(statement).differs_from(Figures(evidence), Figures(surroundings))
    return other_figure or _has_other_name(statement, evidence, surroundings)
