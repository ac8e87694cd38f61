"""A text's dates and numbers, and which of them another text has too."""

from bisect import bisect_left
from decimal import Decimal

import regex

from sumgate.harness.text.dates import Date, find_dates
from sumgate.harness.text.numbers import Number, find_numbers
from sumgate.harness.text.statements import without_list_marks

_CITATION = regex.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_NUMBERING = regex.compile(r"^[^\S\n]*(\d{1,2})[.)]\s", regex.MULTILINE)


class Figures:
    """List numbering and citation marks such as [3] are not figures."""

    def __init__(self, text: str) -> None:
        # A summary may cite "section 8" of a source that has only the heading "8. Fees".
        self._numbering = {Decimal(number) for number in _NUMBERING.findall(text)}
        self._text = text = _CITATION.sub("", without_list_marks(text))
        dates, numbers = find_dates(text), find_numbers(text)
        dated = {place for date in dates for place in range(date.start, date.end)}
        self.dates = list({date[:3]: date for date in dates}.values())
        self.numbers = list({n.value: n for n in numbers if n.start not in dated}.values())
        # A date's day and year also stand as numbers: "in 2024" is true of 3 March 2024.
        self._values = sorted({number.value for number in numbers})
        self._approximate = [number for number in numbers if number.slack]

    def __len__(self) -> int:
        return len(self.dates) + len(self.numbers)

    def _spellings(self, dates: list[Date], numbers: list[Number]) -> list[str]:
        spans = [(d.start, d.end) for d in dates] + [(n.start, n.end) for n in numbers]
        return [self._text[start:end] for start, end in spans]

    def _has_near(self, value: Decimal, slack: Decimal) -> bool:
        nearest = bisect_left(self._values, value - slack)
        return nearest < len(self._values) and self._values[nearest] <= value + slack

    def _has_date(self, date: Date) -> bool:
        return any(
            own.agrees(date)
            and (own.day or not date.day or self._has_near(Decimal(date.day), Decimal(0)))
            for own in self.dates
        )

    def unsupported_by(self, source: "Figures") -> list[str]:
        """This text may round what the source says, if it shows that it does."""
        numbers = [n for n in self.numbers if not source._has_near(n.value, n.slack)]
        numbers = [number for number in numbers if number.value not in source._numbering]
        dates = [date for date in self.dates if not source._has_date(date)]
        return self._spellings(dates, numbers)

    def left_out_of(self, summary: "Figures") -> list[str]:
        dates = [date for date in self.dates if not summary._has_date(date)]
        numbers = [
            number
            for number in self.numbers
            if not summary._has_near(number.value, Decimal(0))
            and not any(rounded.states(number) for rounded in summary._approximate)
        ]
        return self._spellings(dates, numbers)
