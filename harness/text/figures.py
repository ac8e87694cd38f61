"""A text's dates, times and numbers, and which of them another text has too."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.dates import Date, Moment, find_dates, find_moments, possible_dates
from sumgate.harness.text.numbers import Number, find_numbers
from sumgate.harness.text.remembering import remembered
from sumgate.harness.text.typography import plain

Reading = Date | Moment | Number
Figure = Sequence[Reading]
"""The ways to read one stretch of text, the likeliest first."""

_NO_FIGURE = lazy_regex(
    r"""\[\^?\d{1,3}(?:[,–-]\ ?\d{1,3})*\]
      | (?:\b(?:section|clause|item|article|step|point|speaker|person)s?|§)\ ?\d+(?:\.\d+)*\b
      | ^[^\S\n]*+(?:\#++\ |\*\*)?\d{1,2}[.)](?=\ )""",
    regex.IGNORECASE | regex.MULTILINE | regex.VERBOSE,
)
_WIDEST_MISS = Decimal("0.35")


def _blanked(text: str, figures: Sequence[Figure]) -> str:
    characters = list(text)
    for figure, *_ in figures:
        characters[figure.start : figure.end] = "|" * (figure.end - figure.start)
    return "".join(characters)


def _parts(reading: Date | Moment) -> Iterator[Number]:
    """A date also bears out its day and year alone, and 3 pm "at 3"."""
    span = reading.start, reading.end
    if isinstance(reading, Date):
        values = [reading.day, reading.year]
    else:
        is_hour = reading.kind == "time of day" and reading.value % 60 == 0
        values = [reading.value // 60 % 12 or 12] if is_hour else []
    for value in filter(None, values):
        yield Number(Decimal(value), *span, is_year=value > 31, is_incidental=True)


class Figures:
    """List numbering, and pointers such as [3] and "section 8", are not figures."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        rest = _NO_FIGURE.sub(lambda match: "|" * len(match[0]), self.text)
        dates = list(find_dates(rest))
        moments = list(find_moments(rest := _blanked(rest, dates)))
        numbers = find_numbers(_blanked(rest, moments))
        possible = list(possible_dates(rest, [each[0] for each in dates]))
        by_place = defaultdict(list)
        for date in possible:
            by_place[date.start].append(date)
            by_place[-date.end].append(date)
        checked: list[Figure] = [*dates, *moments]
        for readings in (each for each in numbers if not each[0].is_incidental):
            checked.append([*readings, *by_place[readings[0].start], *by_place[-readings[0].end]])
        self._everywhere = checked
        self._distinct = list({_identity(each[0]): each for each in checked}.values())
        timed: list[Date | Moment] = [*chain(*dates), *chain(*moments)]
        self._timed = list({_identity(each): each for each in (*timed, *possible)}.values())
        counted = [*(n for each in numbers for n in each), *(n for t in timed for n in _parts(t))]
        counted = list({(*_identity(n), n.is_incidental): n for n in counted}.values())
        # Sorted as written and in their kind's first unit, so that a long source is not scanned.
        self._sorted = [sorted(counted, key=size) for size in (_as_written, _in_base_unit)]

    def __len__(self) -> int:
        return len(self._distinct)

    def _near(self, reading: Reading) -> Sequence[Reading]:
        if not isinstance(reading, Number):
            return self._timed
        near = []
        for numbers, size in zip(self._sorted, (_as_written, _in_base_unit), strict=True):
            reach = abs(size(reading)) * _WIDEST_MISS
            low = bisect_left(numbers, size(reading) - reach, key=size)
            near += numbers[low : bisect_right(numbers, size(reading) + reach, key=size)]
        return near

    def _has_the_rest(self, own: Reading, theirs: Reading) -> bool:
        """A day or a year that our date leaves out may stand elsewhere in the text."""
        if not (isinstance(own, Date) and isinstance(theirs, Date)):
            return True
        left_out = (b for a, b in ((own.year, theirs.year), (own.day, theirs.day)) if b and not a)
        return all(any(self._stated_by([Number(Decimal(part), 0, 0)])) for part in left_out)

    def _stated_by(self, figure: Figure) -> Iterator[tuple[Reading, Reading]]:
        """The readings of another text's figure that report one of ours, each with that one."""
        for theirs in figure:
            for own in self._near(theirs):
                if theirs.states(own) and self._has_the_rest(own, theirs):
                    yield theirs, own
            # "At 3" bears out 3 pm, though "3 am" does not.
            for hour in _parts(theirs) if isinstance(theirs, Moment) else ():
                yield from ((theirs, own) for own in self._near(hour) if _is_bare(own, hour.value))

    def _keeps(self, figure: Figure) -> bool:
        """Whether this text reports the figure, which it may round, or give without its year."""
        return any(
            own.states(theirs) and not (isinstance(own, Date) and theirs[2] and not own.day)
            for theirs in figure
            for own in self._near(theirs)
        )

    def _spellings(self, figures: list[Figure]) -> list[str]:
        return [self.text[figure.start : figure.end] for figure, *_ in figures]

    def unsupported_by(self, source: "Figures") -> list[str]:
        """This text may round what the source says, if it shows that it does."""
        return self._spellings([f for f in self._distinct if not any(source._stated_by(f))])

    def left_out_of(self, summary: "Figures") -> list[str]:
        return self._spellings([f for f in self._distinct if not summary._keeps(f)])

    def _is_tally(self, figure: Figure) -> bool:
        """A summary may count for itself, as in "two friends"."""
        return figure[0].kind == "count" and self.text[figure[0].start : figure[0].end].isalpha()

    def kinds_unknown_to(self, other: "Figures") -> set[str]:
        """The kinds of our figures that the other text has in no form."""
        return {
            figure[0].kind
            for figure in self._distinct
            if not (any(other._stated_by(figure)) or other._keeps(figure) or self._is_tally(figure))
        }

    def spelt_as_in(self, evidence: "Figures") -> str:
        """The text, with the evidence's spelling of each figure that means the same.

        A model that compares words cannot tell that two weeks are 14 days.
        """
        text, limit = self.text, len(self.text)
        for figure in sorted(self._everywhere, key=lambda each: -each[0].start):
            matches = list(evidence._stated_by(figure))
            theirs_spelt = evidence._spellings([[theirs] for _, theirs in matches])
            if not matches or self._spellings([figure])[0] in theirs_spelt:
                continue
            ours, theirs = min(matches, key=_distance)
            if ours.end <= limit and (spans := _interchangeable(ours, theirs)):
                (limit, end), (their_start, their_end) = spans
                text = text[:limit] + evidence.text[their_start:their_end] + text[end:]
        return text


figures_in = remembered(Figures)


def _identity(reading: Reading) -> tuple[object, ...]:
    if isinstance(reading, Number):
        return reading.value, reading.unit, reading.hedge, reading.precision
    return reading[:-2]


def _is_bare(reading: Reading, value: Decimal) -> bool:
    is_count = isinstance(reading, Number) and not (reading.is_incidental or reading.unit)
    return is_count and reading[0] == value


def _as_written(number: Number) -> Decimal:
    return number.value


def _in_base_unit(number: Number) -> Decimal:
    return number.value * (number.unit.size if number.unit else 1)


def _distance(pair: tuple[Reading, Reading]) -> Decimal:
    ours, theirs = pair
    if isinstance(ours, Number) and isinstance(theirs, Number):
        return abs(_in_base_unit(ours) - _in_base_unit(theirs))
    return Decimal(type(ours) is not type(theirs))


def _interchangeable(ours: Reading, theirs: Reading) -> list[tuple[int, int]] | None:
    """The two stretches, if the second says all that the first does, and no more."""
    if isinstance(ours, Number) and isinstance(theirs, Number):
        if theirs.is_incidental or bool(ours.unit) != bool(theirs.unit):
            return None
        if _distance((ours, theirs)):
            return [(each.hedge_start, each.end) for each in (ours, theirs)]
    elif _identity(ours) != _identity(theirs):
        return None
    return [(each.start, each.end) for each in (ours, theirs)]
