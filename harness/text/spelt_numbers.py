"""English numbers in words, as people write and say them."""

from decimal import Decimal

import regex

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_CARDINALS = {word: n for n, word in enumerate(_UNITS)}
_CARDINALS |= {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_ORDINALS = {_IRREGULAR.get(w, regex.sub("y$", "ie", w) + "th"): n for w, n in _CARDINALS.items()}
_VALUES = _CARDINALS | _ORDINALS | {"twice": 2}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES["trillion"] = 10**12


def _any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


_DIGIT = _any_of(_UNITS[:10])
TEEN_OR_TENS = _any_of(_UNITS[10:] + _TENS)
SCALE = _any_of(list(_SCALES))
SMALL = rf"(?:{_any_of(_TENS)}(?:[-\s]{_any_of(_UNITS[1:10])}\b)?|{_any_of(_UNITS)})\b"
ORDINAL = rf"(?:{_any_of(_TENS)}[-\s])?{_any_of(list(_ORDINALS))}\b"
CARDINAL = rf"""(?:{SMALL}(?:\ point(?:\ (?:{_DIGIT}|oh)\b)+|\ and\ a\ half)?|a(?=\ {SCALE}))
    (?:[\s-]{SCALE}\b(?:\s(?:and\s)?{SMALL})?){{0,6}}"""


def spelt_value(words: str, digits: Decimal | None = None) -> tuple[Decimal, Decimal]:
    """The value of words in lower case, perhaps after digits, and one step of its last word."""
    total, group, step = Decimal(0), digits or Decimal(0), Decimal(1)
    decimals = False
    for word in regex.findall(r"\w+", words)[:30]:
        if scale := _SCALES.get(word):
            group, step, decimals = (group or Decimal(digits is None)) * scale, step * scale, False
            if scale >= 1000:
                total, group = total + group, Decimal(0)
        elif word == "point":
            decimals = True
        elif word == "half":
            group, step = group + Decimal("0.5"), Decimal("0.1")
        elif word in _VALUES or word == "oh":
            step = step / 10 if decimals else Decimal(1)
            group += _VALUES.get(word, 0) * step
    return Decimal(1) if words in ("a", "an") else total + group, step
