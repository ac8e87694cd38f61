"""Numbers by value, however they are spelt: "$1.2M" equals "1,200,000 dollars"."""

from decimal import Decimal
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SMALL = {word: n for n, word in enumerate(_UNITS)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES["trillion"] = 10**12
_SUFFIXES = {"k": 10**3, "万": 10**4, "亿": 10**8, "tn": 10**12}
_SUFFIXES |= dict.fromkeys(("m", "mm", "mn"), 10**6) | dict.fromkeys(("b", "bn"), 10**9)
_IMPLIED = ["one", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]

_SMALL_WORD = rf"(?:(?:{'|'.join(_TENS)})(?:[-\s](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS)})"
_SCALE_WORD = f"(?:{'|'.join(_SCALES)})"
_NUMBER = regex.compile(
    rf"""
    (?<currency>(?:\p{{Sc}}|\b(?:USD|EUR|GBP|CHF))\s?)?
    (?:
        (?(currency)|(?<![\p{{Latin}}\d])) (?<minus>(?<![\w%)])[-−])?
        (?: (?<whole>\d{{1,3}}(?:[,\u202f]\d{{3}}(?!\d))+) (?:\.(?<fraction>\d+))?
          | (?<!,)(?<whole>\d+),(?<fraction>\d\d?)(?![\d,])
          | (?<whole>\d+) (?:\.(?<fraction>\d+))?
          | (?<![\w.])\.(?<fraction>\d+) )
        (?: (?<suffix>(?(currency)(?:mm|mn|bn|tn|[kmb])|(?:bn|k|(?-i:[MB])))\b|[万亿])
          | (?<words>(?:[\s-]?{_SCALE_WORD}\b)+) )?
      | \b(?<words>(?:{_SMALL_WORD}|a(?=\s{_SCALE_WORD}))\b
            (?:[\s-]{_SCALE_WORD}\b(?:\s(?:and\s)?{_SMALL_WORD}\b)?)*)
    )
    (?<percent>(?=\s?(?:%|per\s?cent)))?
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_HEDGE = regex.compile(
    r"(?:\b(?:about|around|roughly|nearly|almost|approximately|some|over|under|than|least|most"
    r"|up to|close to)\s+|[~≈<>]\s*)$",
    regex.IGNORECASE,
)
_RANGE = regex.compile(r"\s?[-–]\s?|\s(?:to|and|or)\s")
_MOST_SLACK = Decimal("0.1")


class Number(NamedTuple):
    value: Decimal
    start: int
    end: int
    kind: Literal["year", "percent", "amount"]
    scale: Decimal
    """What the digits were multiplied by: a million for "1.2M"."""
    rounding: Decimal
    """Half a unit of its last digit."""
    hedged: bool

    @property
    def slack(self) -> Decimal:
        """How far the true value may lie, given a hedge ("about 400") or a scale ("1.2M")."""
        most = abs(self.value) * _MOST_SLACK
        if self.hedged and self.kind != "year":
            return most
        return min(self.rounding, most) if self.scale > 100 else Decimal(0)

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


def _number(match: regex.Match[str], text: str) -> Number:
    fraction = match["fraction"] or ""
    digits = Decimal(regex.sub("[,\u202f]", "", match["whole"] or "0") + f".{fraction}")
    value = _spelt_value(digits, match["words"] or "")
    value *= _SUFFIXES.get((match["suffix"] or "").casefold(), 1)
    scale = value / digits if digits else Decimal(1)
    is_year = regex.fullmatch(r"1[5-9]\d\d|20\d\d", match[0])
    return Number(
        -value if match["minus"] else value,
        *match.span(),
        kind="percent" if match["percent"] is not None else "year" if is_year else "amount",
        scale=scale,
        rounding=scale / 2 / 10 ** len(fraction),
        hedged=bool(_HEDGE.search(text[max(0, match.start() - 20) : match.start()])),
    )


def find_numbers(text: str) -> list[Number]:
    """Every number, but not a lone "one", which is usually a pronoun or an article."""
    numbers = [_number(m, text) for m in _NUMBER.finditer(text) if m[0].lower() != "one"]
    for at, (low, high) in enumerate(pairwise(list(numbers))):
        # In "$5 to 10 million", the scale is for both.
        shares = low.scale == 1 and 0 < low.value * high.scale < high.value and high.scale > 100
        if shares and _RANGE.fullmatch(text[low.end : high.start]):
            scale = high.scale
            numbers[at] = low._replace(value=low.value * scale, scale=scale, rounding=high.rounding)
    return numbers


def implied_values(text: str) -> set[Decimal]:
    """What "one" and "third" stand for, should another text write them in digits."""
    words = set(regex.findall(r"\p{L}+", text.lower()))
    return {Decimal(max(value, 1)) for value, word in enumerate(_IMPLIED) if word in words}
