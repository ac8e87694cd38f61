"""The Porter stemmer, in the variant of NLTK that `rouge-score` uses.

Importing NLTK for it would cost every run three seconds. A test holds the two equal.
"""

from collections.abc import Callable
from functools import lru_cache

_IRREGULAR = {"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"}
_IRREGULAR |= {word: word for word in ("news", "howe", "proceed", "exceed", "succeed")}
_IRREGULAR |= {w + end: w for w in ("inning", "outing", "canning") for end in ("", "s")}
# In each table, the first suffix that a word has decides.
_DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize",
    "bli": "ble", "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize",
    "ation": "ate", "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful",
    "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble", "fulli": "ful",
}  # fmt: skip
_SINGLE_SUFFIXES = {
    "icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": "",
}  # fmt: skip
_LAST_SUFFIXES = dict.fromkeys(
    "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize".split(),  # noqa: SIM905
    "",
)


def _shape(word: str) -> str:
    """`v` for each vowel and `c` for each consonant. After a consonant, y is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short_syllable(word: str) -> bool:
    shape = _shape(word)
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")


def _replace(word: str, table: dict[str, str], least_measure: int) -> str:
    for suffix, replacement in table.items():
        if word.endswith(suffix):
            root = word.removesuffix(suffix)
            return root + replacement if _measure(root) >= least_measure else word
    return word


def _without_plural(word: str) -> str:
    if word.endswith(("sses", "ies")):
        return word[:-1] if word[1:] == "ies" else word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    root = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and _shape(root)[-1] == "c":
        return root if root[-1] in "lsz" else root[:-1]
    needs_e = root.endswith(("at", "bl", "iz")) or (
        _measure(root) == 1 and _is_short_syllable(root)
    )
    return root + "e" * needs_e


def _with_final_i(word: str) -> str:
    return word[:-1] + "i" if word[2:].endswith("y") and _shape(word)[-2] == "c" else word


def _without_double_suffix(word: str) -> str:
    if word.endswith("alli") and _measure(word[:-4]):
        return _without_double_suffix(word[:-2])
    if word.endswith("logi") and _measure(word[:-3]):
        return word[:-1]
    return _replace(word, _DOUBLE_SUFFIXES, 1)


def _without_last_suffix(word: str) -> str:
    if word.endswith(("sion", "tion")) and _measure(word[:-3]) > 1:
        return word[:-3]
    return _replace(word, _LAST_SUFFIXES, 2)


def _tidied(word: str) -> str:
    root = word[:-1]
    if word.endswith("e") and _measure(root) > _is_short_syllable(root):
        word = root
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word


_STEPS: tuple[Callable[[str], str], ...] = (
    _without_plural,
    _without_tense,
    _with_final_i,
    _without_double_suffix,
    lambda word: _replace(word, _SINGLE_SUFFIXES, 1),
    _without_last_suffix,
    _tidied,
)


@lru_cache(maxsize=200_000)
def stem(token: str) -> str:
    """Of a lower-case token. Short ones, and those that are not ASCII, stay as they are."""
    if len(token) <= 3 or not token.isascii() or token in _IRREGULAR:
        return _IRREGULAR.get(token, token)
    for step in _STEPS:
        token = step(token)
    return token
