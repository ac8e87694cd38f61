"""A run's summaries, document by document beside their other side, the worst first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sumgate.harness.analysis.leaderboard import Table, quality_scores
from sumgate.harness.gate.losses import kept_shares
from sumgate.harness.gate.series import ROUNDING, Series
from sumgate.harness.records.rules import BY_SEVERITY, Check
from sumgate.harness.records.runs import DocumentInfo, Run, by_document
from sumgate.harness.records.scores import Result

FactState = Literal["lost", "gained", "missing", "kept"]
_STATES: tuple[FactState, ...] = ("lost", "gained", "missing", "kept")


class FactChange(NamedTuple):
    state: FactState
    text: str
    required: bool
    was: float | None
    now: float
    """The share of the samples that keep it."""
    evidence: str
    """From the other side's summary if the fact is lost, and else from this one."""
    lost_at: str | None


@dataclass(frozen=True)
class Case:
    summarizer: str
    document: str
    before: list[Result]
    after: list[Result]
    against: str | None
    """The summarizer on the other side. None for the baseline."""
    blamed_by: list[str]
    """The failing rules that name this document."""
    harm: float
    """Drops on the scores that matter, each over its score's range. Negative is better."""

    def facts(self, info: DocumentInfo) -> list[FactChange]:
        was, required = kept_shares(self.before), {f.text for f in info.facts if f.required}
        old, new = (
            {v.statement: v.evidence for row in reversed(rows) for v in row.facts if v.supported}
            for rows in (self.before, self.after)
        )
        stages = {v.statement: v.lost_at for row in self.after for v in row.facts if v.lost_at}
        changes = []
        for text, now in kept_shares(self.after).items():
            moved = now - was.get(text, now)
            state: FactState = "kept" if now else "missing"
            state = "lost" if moved < 0 else "gained" if moved > 0 else state
            evidence = (old if state == "lost" else new).get(text, "")
            changes.append(
                FactChange(
                    state, text, text in required, was.get(text), now, evidence, stages.get(text)
                )
            )
        return sorted(changes, key=lambda fact: (_STATES.index(fact.state), not fact.required))


def _harms(
    series: Series, other: Series, best: float, spread: float
) -> Iterator[tuple[str, float]]:
    """With no other side at all, a document is held to the best value in the run."""
    for document, mean in series.means.items():
        was = other.means.get(document) if other.results else best
        if was is not None:
            yield document, series.sign * (was - mean) / spread


def _extremes(listed: Mapping[str, Series]) -> tuple[float, float]:
    """The best value of any summarizer, and the distance to the worst."""
    sign = next(iter(listed.values())).sign
    values = [sign * mean for series in listed.values() for mean in series.means.values()] or [0]
    spread = max(values) - min(values)
    return sign * max(values), spread if spread > ROUNDING else 1


def _other_side(run: Run, name: str, checks: list[Check]) -> tuple[str | None, list[Result]]:
    """That of the comparison that went worst; the baseline where they went alike."""
    comparing = [check for check in checks if check.rule and check.rule.max_drop is not None]
    if comparing:
        worst = max(
            comparing,
            key=lambda c: (BY_SEVERITY.index(c.outcome), bool(c.rule and c.rule.needs_baseline)),
        )
        if results := run.compared_with(worst):
            return worst.rule.against if worst.rule else None, results
    reference = run.references.get(name)
    return None, list(reference.baseline.results) if reference else []


def worst_first(run: Run, table: Table) -> list[Case]:
    """Those that failing rules name, then errors and bad outputs, then by harm."""
    extremes = {score: _extremes(listed) for score, listed in table.items()}
    usual = [s for s in quality_scores(run) if s in run.gate] or quality_scores(run)[:1]
    ranked: list[tuple[tuple[int, bool, bool, float], Case]] = []
    for name in run.summarizers:
        checks = [check for check in run.checks if check.summarizer == name]
        failing = [check for check in checks if check.outcome == "fail"]
        against, results = _other_side(run, name, checks)
        before, harms = by_document(results), dict[str, float]()
        for score in dict.fromkeys([c.score for c in failing if c.score in table] or usual):
            other = Series(score, run.scores[score], before)
            for document, harm in _harms(table[score][name], other, *extremes[score]):
                harms[document] = harms.get(document, 0) + harm
        for document, rows in by_document(run.results_of(name)).items():
            blamed = [check.name for check in failing if document in check.worst]
            was, harm = before.get(document, []), harms.get(document, 0)
            sound = all(row.status == "ok" and not row.errors for row in rows)
            same = [row.summary for row in was] == [row.summary for row in rows] and not harm
            case = Case(name, document, was, rows, against, blamed, harm)
            ranked.append(((not blamed, sound, same and not run.redacted, -harm), case))
    return [case for _, case in sorted(ranked, key=lambda each: each[0])]
