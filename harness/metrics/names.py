"""Names, and when two spellings mean the same person or organisation."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sumgate.harness.text.typography import without_accents
from sumgate.harness.text.words import STOPWORDS, tokens

_TITLES = {"the", "dr", "mr", "mrs", "ms", "miss", "prof", "professor", "sir", "president"}
_ENDINGS = {"s", "inc", "ltd", "llc", "plc", "corp", "co", "gmbh", "limited", "jr", "et", "al"}


class Name(NamedTuple):
    text: str
    kind: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, text: str, kind: str) -> "Name":
        words = tokens(without_accents(text))
        while len(words) > 1 and words[0] in _TITLES:
            del words[0]
        while len(words) > 1 and words[-1] in _ENDINGS:
            del words[-1]
        if len(words) > 1 and all(len(word) == 1 for word in words):  # U.S. is US
            words = ["".join(words)]
        return cls(text, kind, tuple(words))

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words if word not in STOPWORDS)

    def shortens(self, full: "Name") -> bool:
        """As "Dr. Okoro" does "Nadia Okoro", "Acme" "Acme Freight", and "WHO" its long form."""
        if self.words == full.words:
            return True
        if len(full.words) > 1 and self.words == (full.initials,):
            return self.text.removeprefix("the ").removesuffix("'s").isupper()
        if "PER" in (self.kind[:3], full.kind[:3]):
            letters = {word[0] for word in full.words}
            shared = set(self.words) & set(full.words)
            return bool(shared) and set(self.words) <= shared | letters
        return full.kind == "ORG" and full.words[: len(self.words)] == self.words


class Names:
    """The names in a text, each under its fullest spelling, with its aliases."""

    def __init__(self, text: str, found: Iterable[Name]) -> None:
        text = without_accents(text)
        self._words = f" {' '.join(tokens(text))} "
        self._capitalised = set(tokens(" ".join(w for w in text.split() if not w.islower())))
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        self.aliases: dict[Name, list[Name]] = {}
        distinct = {name.words: name for name in found if len("".join(name.words)) > 1}
        for name in sorted(distinct.values(), key=lambda name: -len(name.words)):
            fuller = [full for full in self._related(name) if name.shortens(full)]
            for full in fuller:
                self.aliases[full].append(name)
            if not fuller:
                self.aliases[name] = [name]
                for word in {*name.words, name.initials}:
                    self._by_word[word].append(name)

    def _related(self, name: Name) -> list[Name]:
        words = (*name.words, name.initials)
        return list(dict.fromkeys(full for word in words for full in self._by_word.get(word, ())))

    def _mentions(self, name: Name) -> bool:
        # The literal search covers what the recogniser missed in this text.
        literal = f" {' '.join(name.words)} " in self._words
        if name.text.isupper() and len(name.words) == 1:  # the US is not in "tell us"
            literal = name.words[0] in self._capitalised
        return literal or any(
            name.shortens(own) or own.shortens(name) for own in self._related(name)
        )

    def missing_from(self, other: "Names") -> list[str]:
        return [name.text for name in self.aliases if not other._mentions(name)]
