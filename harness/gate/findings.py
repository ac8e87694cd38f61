"""What one test of a rule found."""

from typing import Literal, NamedTuple

from sumgate.harness.records.rules import Outcome

MOST_TURNED_NULL = 0.1


class Finding(NamedTuple):
    outcome: Outcome
    reason: str
    documents: tuple[str, ...] = ()
    """Those to blame, the worst first."""
    held_to: Literal["other side", "bound"] = "other side"
