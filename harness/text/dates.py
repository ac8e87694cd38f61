"""Dates by value, however they are spelt."""

from typing import NamedTuple

import regex

_MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August"]
_MONTHS += ["September", "October", "November", "December"]
_NAME = "|".join([*_MONTHS, "Sept", *(month[:3] for month in _MONTHS)])
_MONTH = rf"(?<name>(?:{_NAME})\b)"
_DAY = r"(?<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?:\b|(?=T\d))"
_YEAR = r"(?<year>[12]\d{3})\b"
_DATE = regex.compile(
    rf"""\b(?: {_YEAR}-(?<month>0[1-9]|1[0-2])-{_DAY}
             | {_DAY}\s(?:of\s)?{_MONTH}(?:,?\s{_YEAR})?
             | {_MONTH}\.?\s{_DAY}(?![.,]\d|%)(?:,?\s{_YEAR})?
             | {_MONTH}\s(?:of\s)?{_YEAR}
             | (?<=\b(?i:in|by|since|until|from|last|next|of|to|and)\s){_MONTH} )""",
    regex.VERBOSE,
)
_NUMERIC = regex.compile(r"\b(\d\d?)[/.](\d\d?)[/.]([12]\d{3})\b")


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None
    start: int
    end: int

    def agrees(self, other: "Date") -> bool:
        """Whether the two are the same wherever both say something."""
        return all(
            a is None or b is None or a == b for a, b in zip(self[:3], other[:3], strict=True)
        )


def find_dates(text: str) -> list[Date]:
    """Dates with a month's name, and ISO dates. 01/02/2024 is ambiguous and stays numbers."""
    short = [month[:3] for month in _MONTHS]
    return [
        Date(
            int(match["year"]) if match["year"] else None,
            int(match["month"] or short.index(match["name"][:3]) + 1),
            int(match["day"]) if match["day"] else None,
            *match.span(),
        )
        for match in _DATE.finditer(text)
    ]


def possible_dates(text: str) -> list[Date]:
    """Both readings of each date such as 01/02/2024."""
    return [
        Date(int(match[3]), int(month), int(day), *match.span())
        for match in _NUMERIC.finditer(text)
        for month, day in (match.group(1, 2), match.group(2, 1))
    ]
