"""How much a document's score moves by chance, as far as the baseline can tell."""

import math
from statistics import fmean, stdev, variance
from typing import NamedTuple

from sumgate.harness.gate.paired import Paired
from sumgate.harness.planning.records import NoiseSource
from sumgate.harness.records.derived import BY_KIND, CRITICAL, FACTS, SOUND
from sumgate.harness.records.series import ROUNDING, Series

# Before and after are taken to correlate this much when nothing shows how they do.
ASSUMED_CORRELATION = 0.5
_FEWEST_DOCUMENTS = 3
# Between two summaries from one prompt, rounded up from runs on the sets of docs/evidence.md.
_USUAL = {
    CRITICAL: 0.07, SOUND: 0.15, FACTS: 0.05, **dict.fromkeys(BY_KIND, 0.15),
    "claim_recall": 0.15, "claim_precision": 0.05, "extra_length": 0.05, "extra_copying": 0.02,
}  # fmt: skip


class Noise(NamedTuple):
    source: NoiseSource
    deviation: float
    """The standard deviation of a document's change, after its samples are averaged."""
    pattern: dict[str, float]
    """One draw for each document, which shows how different rules move together."""
    within: float | None = None
    """The variance among one document's samples."""


def _spread(source: NoiseSource, values: dict[str, float], factor: float = 1) -> Noise | None:
    if len(values) < _FEWEST_DOCUMENTS or (deviation := stdev(values.values())) < ROUNDING:
        return None
    mean = fmean(values.values())
    return Noise(source, factor * deviation, {name: v - mean for name, v in values.items()})


def _from_samples(series: Series, baseline: Series, samples: int) -> Noise | None:
    repeated = {name: values for name, values in series.values.items() if len(values) > 1}
    if len(repeated) < _FEWEST_DOCUMENTS:
        return None
    within = fmean(variance(values) for values in repeated.values())
    if math.sqrt(within) < ROUNDING:  # at temperature 0 the samples agree, yet a change will not
        return None
    stored = fmean(1 / len(values) for values in baseline.values.values())
    pattern = {name: series.sign * (values[0] - values[1]) for name, values in repeated.items()}
    return Noise("samples", math.sqrt(within * (stored + 1 / samples)), pattern, within)


def usual_noise(score: str) -> Noise | None:
    return Noise("usual", _USUAL[score], {}) if score in _USUAL else None


def noise_against(own: Series, other: Series) -> Noise | None:
    return _spread("against", Paired(other, own).drops)


def noise_since_baseline(
    baseline: Series, drawn: Series, anchor: Series | None, samples: int
) -> Noise | None:
    """`drawn` has all the baseline's draws."""
    signed = {name: baseline.sign * mean for name, mean in baseline.means.items()}
    return (
        _from_samples(drawn, baseline, samples)
        or (anchor and _spread("anchor", Paired(anchor, baseline).drops))
        or _spread("assumed", signed, math.sqrt(2 * (1 - ASSUMED_CORRELATION)))
    )
