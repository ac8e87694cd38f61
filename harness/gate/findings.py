"""What one test of a rule found, and how the tests share the chance of a false alarm."""

from typing import Literal, NamedTuple

from sumgate.harness.records.rules import Outcome

# Together 5%, for the whole suite.
CHANCE_FOR_MEANS_AND_NULLS = 0.046
CHANCE_FOR_CONCENTRATED_HARM = 0.004
MOST_TURNED_NULL = 0.1


class Finding(NamedTuple):
    outcome: Outcome
    reason: str
    documents: tuple[str, ...] = ()
    """Those to blame, the worst first."""
    held_to: Literal["other side", "bound"] = "other side"
    needed: int | None = None
    """How many documents would settle it, if it is inconclusive and more would."""
