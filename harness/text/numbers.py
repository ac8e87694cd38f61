"""Numbers by value, however they are spelt: "$1.2M" equals "1,200,000 dollars"."""

from decimal import Decimal
from typing import NamedTuple

import regex

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SMALL = {word: n for n, word in enumerate(_UNITS)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES["trillion"] = 10**12
_SUFFIXES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

_SMALL_WORD = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS)})"
_SCALE_WORD = f"(?:{'|'.join(_SCALES)})"
_NUMBER = regex.compile(
    rf"""
    (?<currency>\p{{Sc}}\ ?)?
    (?:
        (?<![\p{{Latin}}\d]) (?<minus>(?<![\w%)])[-−])?
        (?<digits>\d{{1,3}}(?:[,\u202f]\d{{3}}(?!\d))+(?:\.\d+)? | \d+(?:\.\d+)? | (?<![\w.])\.\d+)
        (?: (?<suffix>(?(currency)(?:mn|bn|tn|[kmb])|(?:bn|k)))\b
          | (?<words>(?:[ -]?{_SCALE_WORD}\b)+) )?
      | \b(?<words>(?:{_SMALL_WORD}|a(?=\ {_SCALE_WORD}))\b
            (?:[ -]{_SCALE_WORD}\b(?:\ (?:and\ )?{_SMALL_WORD}\b)?)*)
    )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_HEDGE = regex.compile(
    r"(?:\b(?:about|around|roughly|nearly|almost|approximately|some|over|under|than|least|most"
    r"|up to|close to)\s+|[~≈<>]\s*)$",
    regex.IGNORECASE,
)
_HEDGE_SLACK = Decimal("0.1")


class Number(NamedTuple):
    value: Decimal
    start: int
    end: int
    slack: Decimal
    """How far the true value may lie, given a hedge ("about 400") or a rounding ("1.2M")."""

    def states(self, other: "Number") -> bool:
        """Whether this is a fair way to report the other number."""
        return abs(self.value - other.value) <= self.slack


def _spelt_value(start: Decimal, words: str) -> Decimal:
    total, group = Decimal(0), start
    for word in regex.findall(r"\w+", words.casefold()):
        scale = _SCALES.get(word)
        if scale is None:
            group += _SMALL.get(word, 0)
        elif scale < 1000:
            group = (group or 1) * Decimal(scale)
        else:
            total, group = total + (group or 1) * scale, Decimal(0)
    return total + group


def find_numbers(text: str) -> list[Number]:
    """Every number, but not a lone "one", which is usually a pronoun or an article."""
    numbers = []
    for match in _NUMBER.finditer(text):
        words = match["words"] or ""
        if words.lower() == "one":
            continue
        digits = Decimal(regex.sub("[,\u202f]", "", match["digits"] or "0"))
        value = _spelt_value(digits, words) * _SUFFIXES.get((match["suffix"] or "").casefold(), 1)
        slack = Decimal(0)
        if digits and value > 100 * digits:
            slack = value / digits * Decimal(10) ** int(digits.as_tuple().exponent) / 2
        if _HEDGE.search(text[max(0, match.start() - 20) : match.start()]):
            slack = max(slack, value * _HEDGE_SLACK)
        numbers.append(Number(-value if match["minus"] else value, *match.span(), slack))
    return numbers
