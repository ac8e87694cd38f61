"""Whether a text is English, which decides the models that may score it."""

from functools import cache, lru_cache
from typing import Any, Literal

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.words import is_latin

Language = Literal["english", "other", "unclear"]
_PART_CHARACTERS, _MOST_PARTS = 600, 9
# Names and codes say nothing of the language. Every German noun goes with them, at little cost.
_NO_CLUE = lazy_regex(r"(?<=\p{L},? )\p{Lu}\w*|\S*[\d_@/]\S*")
# Scots and Nigerian Pidgin, for which chat in English is often taken.
_ENGLISH = ("en", "sco", "pcm")
# A few words fit many languages. Such a text is unclear, and goes with the one beside it.
_RULED_OUT, _UNLIKELY, _LIKELY = 1e-5, 0.01, 0.5


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _language_of(part: str) -> Language:
    if not is_latin(part):
        return "other"
    english = likeliest = 0.0
    for reading in (part, _NO_CLUE.sub("", part)):
        chances = dict(_identifier().rank(reading.encode(errors="replace")))
        english = max(english, sum(chances.get(language, 0) for language in _ENGLISH))
        likeliest = max(chances.values())
        if english >= _LIKELY:
            return "english"
    is_other = english < _RULED_OUT or (english < _UNLIKELY and likeliest >= _LIKELY)
    return "other" if is_other else "unclear"


@lru_cache(maxsize=4096)
def language_of(text: str) -> Language:
    """`other` if a third or more of it is in another language. A long text is sampled evenly."""
    count = max(1, min(_MOST_PARTS, round(len(text) / _PART_CHARACTERS)))
    size = -(-len(text) // count) or 1
    parts = (text[at : at + min(size, 2 * _PART_CHARACTERS)] for at in range(0, len(text), size))
    found = list(map(_language_of, parts))
    if found and 3 * found.count("other") >= len(found):
        return "other"
    return "english" if "english" in found else "unclear"
