"""Scores over many runs, and what changed from each run to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sumgate.harness.analysis.leaderboard import score_table
from sumgate.harness.analysis.setting_changes import setting_changes
from sumgate.harness.basics.progress import plural, some_of
from sumgate.harness.records.runs import Run


class Event(NamedTuple):
    kind: str
    """prompt, model, settings, evaluation, documents or summarizers."""
    detail: str
    summarizer: str | None = None
    scores: tuple[str, ...] = ()
    """Those whose values before and after cannot be compared."""


@dataclass(frozen=True)
class Trends:
    events: list[list[Event]]
    """For each run, what changed since the last run that had the same summarizer or score."""
    means: dict[str, dict[str, list[float | None]]]
    """By score and summarizer, a value a run. None if any row is missing."""


def _summarizer_events(earlier: Sequence[Run], run: Run) -> Iterator[Event]:
    for name, settings in run.summarizers.items():
        was = next((r.summarizers[name] for r in reversed(earlier) if name in r.summarizers), None)
        if was is None:
            yield Event("summarizers", f"{name} was added")
            continue
        for kind, key, before, after in setting_changes(was, settings):
            change = (
                "was edited" if kind == "prompt" else f"{before or 'unset'} → {after or 'unset'}"
            )
            yield Event(kind, f"{key} {change}", name)
    for name in earlier[-1].summarizers:
        if name not in run.summarizers:
            yield Event("summarizers", f"{name} was removed")


def _evaluation_events(earlier: Sequence[Run], run: Run) -> Iterator[Event]:
    changed = tuple(
        score
        for score, info in run.scores.items()
        if next((r.scores[score] for r in reversed(earlier) if score in r.scores), info).signature
        != info.signature
    )
    if changed:
        yield Event("evaluation", f"{some_of(changed)}: another signature", scores=changed)
    was, now = earlier[-1].documents, run.documents
    shared = [(was[name].hashes, now[name].hashes) for name in now if name in was]
    if relabelled := sum(a.content == b.content and a.expected != b.expected for a, b in shared):
        yield Event("evaluation", f"other facts or references in {plural(relabelled, 'document')}")
    counts = {
        "new": len(now) - len(shared),
        "changed": sum(a.content != b.content for a, b in shared),
        "removed": len(was) - len(shared),
    }
    if any(counts.values()):
        yield Event("documents", ", ".join(f"{n:,} {kind}" for kind, n in counts.items() if n))


def trends(runs: Sequence[Run]) -> Trends:
    """`runs` are in order of time."""
    means: dict[str, dict[str, list[float | None]]] = {}
    events: list[list[Event]] = [[]]
    for at, run in enumerate(runs):
        for score, listed in score_table(run).items():
            for name, series in listed.items():
                line = means.setdefault(score, {}).setdefault(name, [None] * len(runs))
                if series.means and not series.errors:
                    line[at] = fmean(series.means.values())
        if earlier := runs[:at]:
            events.append([*_summarizer_events(earlier, run), *_evaluation_events(earlier, run)])
    return Trends(events, means)
