"""What changed in one document between two sides."""

from collections.abc import Sequence
from statistics import fmean

from sumgate.harness.gate.losses import kept_shares
from sumgate.harness.gate.series import value_of
from sumgate.harness.records.scores import Result, Verdict


def mean_score(rows: Sequence[Result], score: str) -> float | None:
    values = [value for row in rows if (value := value_of(row, score)) is not None]
    return fmean(values) if values else None


def lost_facts(before: Sequence[Result], after: Sequence[Result]) -> list[Verdict]:
    """The facts that fewer samples keep than before. With no other side, all that are missing."""
    was, now = kept_shares(before), kept_shares(after)
    missing = {v.statement: v for row in reversed(after) for v in row.facts if not v.supported}
    return [missing[fact] for fact, share in now.items() if share < was.get(fact, 1)]


def unsupported_statements(rows: Sequence[Result]) -> list[Verdict]:
    return list(
        {v.statement: v for row in rows for v in row.statements if not v.supported}.values()
    )
