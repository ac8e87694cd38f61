"""A text's dates and numbers, and which of them another text has too."""

from bisect import bisect_left
from decimal import Decimal

import regex

from sumgate.harness.text.dates import Date, find_dates, possible_dates
from sumgate.harness.text.numbers import Number, find_numbers, implied_values
from sumgate.harness.text.statements import without_list_marks

_POINTER = regex.compile(
    r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?:\b(?:section|clause|item|article)s?|§) ?\d+(?:\.\d+)*\b",
    regex.IGNORECASE,
)


class Figures:
    """List numbering, and pointers such as [3] and "section 8", are not figures."""

    def __init__(self, text: str) -> None:
        self._text = text = _POINTER.sub("", without_list_marks(text))
        dates, numbers = find_dates(text), find_numbers(text)
        dated = {place for date in dates for place in range(date.start, date.end)}
        self.dates = list({date[:3]: date for date in dates}.values())
        self.numbers = list({n.value: n for n in numbers if n.start not in dated}.values())
        # A date's day and year also stand as numbers: "in 2024" is true of 3 March 2024.
        self._values = sorted({number.value for number in numbers})
        self._implied = implied_values(text)
        self._approximate = [number for number in numbers if number.slack]
        self._readings = [*self.dates, *possible_dates(text)]

    def __len__(self) -> int:
        return len(self.dates) + len(self.numbers)

    def _spellings(self, dates: list[Date], numbers: list[Number]) -> list[str]:
        spans = [(d.start, d.end) for d in dates] + [(n.start, n.end) for n in numbers]
        return [self._text[start:end] for start, end in spans]

    def _has_near(self, value: Decimal | int, slack: Decimal | int = 0) -> bool:
        nearest = bisect_left(self._values, value - slack)
        return nearest < len(self._values) and self._values[nearest] <= value + slack

    def _supports_date(self, date: Date) -> bool:
        """A day or a year that our date leaves out may stand elsewhere in the text."""
        return any(
            own.agrees(date)
            and all(
                ours or not its or self._has_near(its)
                for ours, its in zip(own[:3], date[:3], strict=True)
            )
            for own in self._readings
        )

    def _supports_number(self, number: Number) -> bool:
        return self._has_near(number.value, number.slack) or number.value in self._implied

    def unsupported_by(self, source: "Figures") -> list[str]:
        """This text may round what the source says, if it shows that it does."""
        dates = [date for date in self.dates if not source._supports_date(date)]
        return self._spellings(dates, [n for n in self.numbers if not source._supports_number(n)])

    def left_out_of(self, summary: "Figures") -> list[str]:
        dates = [
            date
            for date in self.dates
            if not any(own.agrees(date) and (own.day or not date.day) for own in summary._readings)
        ]
        numbers = [
            number
            for number in self.numbers
            if not summary._has_near(number.value)
            and not any(rounded.states(number) for rounded in summary._approximate)
        ]
        return self._spellings(dates, numbers)

    def differs_from(self, evidence: "Figures", surroundings: "Figures") -> bool:
        """Whether the surroundings lack one of these, and the evidence has another of its kind."""
        missing = {
            number.kind
            for number in self.numbers
            if not surroundings._supports_number(number)
            and not any(
                abs(other.value - number.value) <= max(other.slack, other.rounding)
                for other in evidence.numbers
            )
        }
        if any(n.kind in missing and not self._supports_number(n) for n in evidence.numbers):
            return True
        return not all(map(surroundings._supports_date, self.dates)) and not all(
            map(self._supports_date, evidence.dates)
        )
