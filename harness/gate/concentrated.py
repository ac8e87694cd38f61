"""Harm that a mean hides: a few documents lose most of a score, beyond the noise of the others."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from sumgate.harness.gate.chance import cause
from sumgate.harness.gate.paired import Paired
from sumgate.harness.records.changes import item_changes
from sumgate.harness.records.derived import counted_by
from sumgate.harness.records.rules import Cause
from sumgate.harness.records.series import ROUNDING, Series, by_unit

_LARGE_SHARE_OF_RANGE = 0.25
_FEWEST_DOCUMENTS, _FEWEST_WIPED_OUT = 3, 2
_FEWEST_ITEMS_AT_STAKE, _FEWEST_ITEMS_MOVED = 3, 2
# Summaries change in leaps more often than a normal curve says, so noise gets Student's tails.
_TAILS = 4


def is_graded(paired: Paired) -> bool:
    """Whether the score is bounded and more than a yes or no, whose every change is total."""
    info, sides = paired.after.info, (paired.before, paired.after)
    if info.lowest is None or info.highest is None or not paired.drops:
        return False
    rows = (row for own in paired.before.results.values() for row in own)
    values = (value for side in sides for own in side.values.values() for value in own)
    return any(value not in (info.lowest, info.highest) for value in values) or any(
        item.holds for row in rows for item in row.of(paired.after.score).items
    )


def _had(series: Series, document: str) -> float:
    """How far its score is from the worst possible."""
    worst = series.info.lowest if series.info.higher_is_better else series.info.highest
    return abs(series.means[document] - (worst or 0))


def _items(series: Series, document: str, *, holding: bool) -> float:
    rows, score = series.results[document], series.info.part_of or series.score
    counted = (counted_by(series.score, row.of(score).items) for row in rows)
    return fmean(sum(item.holds == holding for item in items) for items in counted)


def _is_more_than_a_flip(before: Series, after: Series, document: str) -> bool:
    """With one or two items, a single verdict of the judge takes most of the score."""
    held, holds = (_items(side, document, holding=True) for side in (before, after))
    failed, fails = (_items(side, document, holding=False) for side in (before, after))
    at_stake, moved = max(held, fails - failed), max(held - holds, fails - failed)
    has_no_items = not (held or holds or failed or fails)
    return has_no_items or (at_stake >= _FEWEST_ITEMS_AT_STAKE and moved >= _FEWEST_ITEMS_MOVED)


def _lost_most(
    before: Series, after: Series, drops: Mapping[str, float], large: float
) -> list[str]:
    return [
        document
        for document, drop in drops.items()
        if drop > max(large - ROUNDING, _had(before, document) / 2 + ROUNDING)
        and _is_more_than_a_flip(before, after, document)
    ]


def _noise(drops: Sequence[float]) -> float:
    """A rise that all share is no noise, and excuses no loss."""
    centre = min(0, fmean(drops or [0]))
    return math.sqrt(fmean([(drop - centre) ** 2 for drop in drops] or [0]))


def _churn(paired: Paired, documents: Iterable[str]) -> float:
    """The noise that shows in items taking each other's place while the score stays."""
    before, after, variances = paired.before, paired.after, []
    for name in documents if after.info.expected else ():
        changes = item_changes(
            before.results[name], after.results[name], after.score, expected=True
        )
        swapped = min(sum(each.state == state for each in changes) for state in ("lost", "gained"))
        samples = len(after.results[name])
        if any(change.item.holds for change in changes):  # else only the missing ones are listed
            variances.append(2 * swapped / (len(changes) * samples) ** 2)
    return math.sqrt(fmean(variances or [0]))


def _tail(size: float, noise: float, freedom: int) -> float:
    if noise < ROUNDING:
        return 0
    from scipy.special import stdtr

    return float(stdtr(freedom, -size / noise))


def _chance_of_worst(harms: list[float], fewest: int, noise: float, total: int) -> float:
    """That noise gives as many changes as large, for the count at which that is least likely."""
    if noise < ROUNDING:
        return 0
    from scipy.special import bdtrc

    ranked = list(enumerate(sorted(harms, reverse=True)))[fewest - 1 :]
    return min(float(bdtrc(at, total, _tail(size, noise, _TAILS))) for at, size in ranked)


def check_concentrated(paired: Paired, chance: float) -> Iterator[Cause]:
    """`chance` is this check's part of the suite's false alarms."""
    before, after, large = paired.before, paired.after, large_drop(paired)
    drops = {d: drop for d, drop in paired.drops.items() if d not in after.errors}
    harmed = _lost_most(before, after, drops, large)
    mended = _lost_most(after, before, {d: -drop for d, drop in drops.items()}, large)
    harms, gains = (by_unit({d: drops[d] for d in own}, paired.units) for own in (harmed, mended))
    # One that could not be measured may have been mended.
    unknown = [d for d in after.errors if d in before.means and _had(before, d) < large]
    offset = len(gains) + len({*unknown, *before.errors})
    wiped_out = {paired.units.get(d, d) for d in harmed if _had(after, d) < ROUNDING}
    are_enough = len(wiped_out) >= max(_FEWEST_WIPED_OUT, len(paired.unit_drops) / 20)
    fewest = _FEWEST_WIPED_OUT if are_enough else _FEWEST_DOCUMENTS
    if len(harms) - offset < fewest:
        return
    # By chance, each large gain would have a loss to match, so it counts twice.
    others = [drop for unit, drop in paired.unit_drops.items() if unit not in harms]
    noise = max(_noise([*others, *gains.values()]), _churn(paired, drops.keys() - set(harmed)))
    if _chance_of_worst(list(harms.values()), fewest, noise, len(paired.unit_drops)) <= chance:
        worst = sorted(harmed, key=lambda document: -round(drops[document], 9))
        yield cause(
            "concentrated", after.score, worst, side=paired.side, count=len(harmed),
            total=len({*drops, *after.errors}), to_nothing=not any(after.means[d] for d in harmed),
        )  # fmt: skip


def large_drop(paired: Paired) -> float:
    """Some scores, such as ROUGE-2, never get far from their worst value."""
    info, usual = paired.after.info, fmean(_had(paired.before, d) for d in paired.drops)
    large = _LARGE_SHARE_OF_RANGE * ((info.highest or 0) - (info.lowest or 0))
    return min(large, usual / 2) or large
