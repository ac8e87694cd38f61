"""Scores over many runs: where they moved, and what changed from each run to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

from sumgate.harness.analysis.leaderboard import score_table
from sumgate.harness.analysis.setting_changes import SettingChange, setting_changes
from sumgate.harness.basics.progress import plural, some_of
from sumgate.harness.records.rules import Outcome
from sumgate.harness.records.runs import DocumentHashes, Run
from sumgate.harness.records.series import ROUNDING, by_unit
from sumgate.harness.stats import NotEstimableError, paired_t
from sumgate.harness.stats.results import ALPHA


class Event(NamedTuple):
    kind: str
    """prompt, model, settings, evaluation, documents or summarizers."""
    detail: str
    summarizer: str | None = None
    scores: tuple[str, ...] = ()
    """Those whose values before and after cannot be compared."""
    change: SettingChange | None = None


class Move(NamedTuple):
    """A score's change from the last run that had it, over the documents that both have."""

    at: int
    score: str
    summarizer: str
    before: float
    after: float
    is_worse: bool
    is_expense: bool
    p: float | None
    """Of a paired t test. None with a single document."""

    @property
    def size(self) -> float:
        return abs(self.after - self.before) / (max(abs(self.before), abs(self.after)) or 1)


class Point(NamedTuple):
    """All that is kept of a run."""

    created: datetime
    suite: str
    verdict: Outcome
    has_gate: bool
    events: list[Event]
    """What changed since the last run that had the same summarizer or score."""


@dataclass
class Trends:
    """Takes runs in order of time, and holds no more of them than the last one's values."""

    points: list[Point] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    _means: dict[str, dict[str, dict[int, float]]] = field(default_factory=dict)
    _values: dict[tuple[str, str], dict[str, float]] = field(default_factory=dict)
    _settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    _signatures: dict[str, str] = field(default_factory=dict)
    _summarizers: tuple[str, ...] = ()
    _documents: dict[str, DocumentHashes] = field(default_factory=dict)

    @property
    def events(self) -> list[list[Event]]:
        return [point.events for point in self.points]

    @property
    def means(self) -> dict[str, dict[str, list[float | None]]]:
        """By score and summarizer, a value a run. None if any row is missing."""
        places = range(len(self.points))
        return {
            score: {name: [line.get(at) for at in places] for name, line in lines.items()}
            for score, lines in self._means.items()
        }

    def is_real(self, move: Move) -> bool:
        """With Bonferroni's correction for all the moves on the page."""
        return move.p is not None and move.p < ALPHA / len(self.moves)

    @property
    def real_moves(self) -> list[Move]:
        """The largest falls in quality first."""
        real = filter(self.is_real, self.moves)
        return sorted(real, key=lambda move: (move.is_expense, not move.is_worse, -move.size))

    def causes(self, move: Move) -> list[Event]:
        return [e for e in self.points[move.at].events if e.summarizer in (None, move.summarizer)]

    def add(self, run: Run) -> None:
        events = [*self._summarizer_events(run), *self._evaluation_events(run)]
        self._add_scores(run, {score for event in events for score in event.scores})
        point = Point(run.created, run.suite, run.verdict, bool(run.gate), events)
        self.points.append(point if self.points else point._replace(events=[]))
        self._settings |= run.summarizers
        self._signatures |= {name: info.signature for name, info in run.scores.items()}
        self._summarizers = tuple(run.summarizers)
        self._documents = {name: info.hashes for name, info in run.documents.items()}

    def _add_scores(self, run: Run, incomparable: set[str]) -> None:
        at, units = len(self.points), run.units
        for score, listed in score_table(run).items():
            for name, series in listed.items():
                line = self._means.setdefault(score, {}).setdefault(name, {})
                if not series.means or series.errors:
                    continue
                line[at], now = fmean(series.means.values()), by_unit(series.means, units)
                was = {} if score in incomparable else self._values.get((score, name), {})
                self._values[score, name] = now
                before, after = ([side[u] for u in now if u in was] for side in (was, now))
                if before and abs(change := fmean(after) - fmean(before)) > ROUNDING:
                    kind = series.sign * change < 0, series.info.is_expense
                    means = fmean(before), fmean(after)
                    self.moves.append(Move(at, score, name, *means, *kind, _p(before, after)))

    def _summarizer_events(self, run: Run) -> Iterator[Event]:
        for name, settings in run.summarizers.items():
            if name not in self._settings:
                yield Event("summarizers", f"{name} was added")
                continue
            for change in setting_changes(self._settings[name], settings):
                kind, key, before, after = change
                how = (
                    "was edited"
                    if kind == "prompt"
                    else f"{before or 'unset'} → {after or 'unset'}"
                )
                yield Event(kind, f"{key} {how}", name, change=change)
        for name in self._summarizers:
            if name not in run.summarizers:
                yield Event("summarizers", f"{name} was removed")

    def _evaluation_events(self, run: Run) -> Iterator[Event]:
        signed = ((name, info.signature) for name, info in run.scores.items())
        if changed := tuple(n for n, new in signed if self._signatures.get(n, new) != new):
            yield Event("evaluation", f"{some_of(changed)}: another signature", scores=changed)
        was, now = self._documents, run.documents
        shared = [(was[name], now[name].hashes) for name in now if name in was]
        if count := sum(a.is_same_document(b) and a.expected != b.expected for a, b in shared):
            yield Event("evaluation", f"other facts or references in {plural(count, 'document')}")
        counts = {
            "new": len(now) - len(shared),
            "changed": sum(not a.is_same_document(b) for a, b in shared),
            "removed": len(was) - len(shared),
        }
        if any(counts.values()):
            yield Event("documents", ", ".join(f"{n:,} {kind}" for kind, n in counts.items() if n))


def _p(before: list[float], after: list[float]) -> float | None:
    try:
        return paired_t(after, before).p
    except NotEstimableError:
        return None
