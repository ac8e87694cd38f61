"""What one summarizer delivered, and what that cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from sumgate.harness.records.scores import Result
from sumgate.harness.records.summaries import BAD_OUTPUTS, Status


@dataclass(frozen=True)
class Delivery:
    """Means are per delivered summary. One that is unknown for any of them is None."""

    statuses: Counter[Status]
    trimmed: int
    words: float | None
    calls: float | None
    tokens: float | None
    cost: float | None
    seconds: float | None
    slow_seconds: float | None
    """The 95th percentile."""

    @property
    def bad_outputs(self) -> dict[Status, int]:
        return {status: self.statuses[status] for status in BAD_OUTPUTS if self.statuses[status]}


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known and len(known) == len(values) else None


def delivery(results: Sequence[Result]) -> Delivery:
    delivered = [row for row in results if row.status != "error"]
    times = [row.usage.seconds for row in delivered]
    seconds = _mean(times)
    return Delivery(
        statuses=Counter(row.status for row in results),
        trimmed=sum(row.trimmed for row in results),
        words=_mean([row.of("words").value for row in delivered]),
        calls=_mean([row.usage.calls for row in delivered]),
        tokens=_mean([row.usage.tokens for row in delivered]),
        cost=_mean([row.usage.cost for row in delivered]),
        seconds=seconds,
        slow_seconds=None if seconds is None else float(np.quantile(np.array(times), 0.95)),
    )
