"""What a drill found. It quotes no text."""

from typing import Literal

from sumgate.harness.basics.record import Record
from sumgate.harness.records.rules import Rule

TrialOutcome = Literal["caught", "missed", "passed", "false alarm", "not applicable"]


class Suggestion(Record):
    """What would catch a missed damage."""

    score: str | None = None
    """None when no bundled score is left to try."""
    rule: Rule | None = None
    verified: bool = False
    """Whether the rule failed the damaged summaries, and passed the harmless and the undamaged."""


class Trial(Record):
    """One change to one summarizer's summaries, put through the gate."""

    name: str
    description: str
    harmless: bool
    changed: int
    """How many summaries offered the chance."""
    outcome: TrialOutcome
    failed: dict[str, str] = {}
    """The checks that the change made fail, each with its first reason."""
    suggestion: Suggestion | None = None


class SummarizerDrill(Record):
    summarizer: str
    summaries: int
    already_failing: tuple[str, ...]
    """Checks that fail on the undamaged baseline, and so count for nothing."""
    trials: tuple[Trial, ...]

    def count(self, *outcomes: TrialOutcome) -> int:
        return sum(trial.outcome in outcomes for trial in self.trials)

    @property
    def sound(self) -> bool:
        return self.count("caught") > 0 and not self.count("false alarm")


class Drill(Record):
    suite: str
    notices: tuple[str, ...] = ()
    summarizers: tuple[SummarizerDrill, ...]

    @property
    def exit_code(self) -> int:
        return 0 if all(each.sound for each in self.summarizers) else 1
