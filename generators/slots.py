"""Values for the slots in a template.

| Slot | Example |
|---|---|
| `{person}`, `{firm}`, `{town}` | Amara Lindqvist, Corvane, Ashcombe |
| `{number:LOW-HIGH}`, `{number:LOW-HIGH/STEP}` | 48,500 |
| `{date:FIRST-LAST}`, in months | 14 March |
| `{this|that}` | this |
"""

import re
from collections.abc import Sequence
from functools import cache

from sumgate.generators.dice import Dice
from sumgate.generators.material import read_yaml
from sumgate.harness.text.dates import MONTHS

_SLOT = re.compile(r"\{([^{}]+)\}")
_RANGE = re.compile(r"(number|year|date):(\d+)-(\d+)(?:/(\d+))?")


@cache
def _options(slot: str) -> Sequence[str]:
    if "|" in slot:
        return slot.split("|")
    if match := _RANGE.fullmatch(slot):
        values = range(int(match[2]), int(match[3]) + 1, int(match[4] or 1))
        if match[1] == "number":
            return [f"{value:,}" for value in values]
        if match[1] == "year":
            return list(map(str, values))
        # Sentence splitters take "May." for an abbreviation.
        months = [name for month in values if (name := MONTHS[month - 1]) != "May"]
        return [f"{day} {month}" for month in months for day in range(2, 29)]
    if slot == "town":
        return [start + end for start in _options("town_start") for end in _options("town_end")]
    return _names()[slot]


@cache
def _names() -> dict[str, list[str]]:
    return {kind: names.split() for kind, names in read_yaml("names.yaml").items()}


class Values:
    """Draws the values of one text. None comes twice, or is in `avoid`, while others remain."""

    def __init__(self, dice: Dice, avoid: str = "") -> None:
        self._dice = dice
        self._used = set(re.findall(r"\w+(?:,\d+)*", avoid))

    def fill(self, template: str) -> str:
        return _SLOT.sub(lambda slot: self._draw(slot[1]), template)

    def _draw(self, slot: str) -> str:
        if slot == "person":
            return f"{self._draw('given')} {self._draw('family')}"
        options = _options(slot)
        value = self._dice.choice([each for each in options if each not in self._used] or options)
        self._used.add(value)
        return value


def state_fact(template: str, values: Values, scope: str | None) -> str:
    fact = values.fill(template)
    return capitalized(f"{scope}, {fact}" if scope else fact)


def capitalized(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
