"""The paired scores: each summary held against its other sides."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from sumgate.harness.metrics.base import PairedMetric, PooledMetric, SamplePair, Scorer
from sumgate.harness.records.rules import Rule
from sumgate.harness.records.runs import Match, MeasuredPair, Run, Side, by_document, side_of
from sumgate.harness.records.scores import Measurement, Result
from sumgate.harness.runner.scoring import Measurements, Scoring, measure_together, unmeasured

NO_OTHER_SIDE = Measurement(reason="there is no other summary to compare with")


def sides_for(
    gate: Mapping[str, Sequence[Rule]], names: Sequence[str], summarizer: str
) -> list[Side]:
    """What a paired metric holds a summarizer against. Its own results show the first."""
    rules = [rule for name in names for rule in gate.get(name, ()) if rule.against != summarizer]
    anchor = [Side(anchor=True)] if any(rule.needs_baseline for rule in rules) else []
    is_gated = any(name in gate for name in names)
    return list(dict.fromkeys([*map(side_of, rules), *anchor])) if is_gated else [Side()]


def _counterparts(
    own: Sequence[Result], other: Sequence[Result]
) -> Iterator[tuple[Result, Result]]:
    """Each sample with the other side's of the same number, or in turn if that has fewer."""
    theirs = by_document(other)
    for row in own:
        if rows := theirs.get(row.document):
            yield row, rows[row.sample % len(rows)]


async def _paired(
    rows: Sequence[tuple[Result, Result]], scorer: Scorer, scoring: Scoring
) -> list[list[Measurements]]:
    made = [at for at, pair in enumerate(rows) if all(row.status != "error" for row in pair)]
    pairs = [SamplePair(*map(scoring.sample, rows[at])) for at in made]
    measured = await measure_together(scorer, pairs, scoring.runtime)
    adjusted = cast(PairedMetric, scorer.metric).adjusted(pairs, measured)
    found, none = (
        dict(zip(made, adjusted, strict=True)),
        unmeasured(scorer.names, "there is no summary"),
    )
    return [found.get(at, [none, none]) for at in range(len(rows))]


async def _pooled(
    run: Run, scorer: Scorer, scoring: Scoring
) -> dict[tuple[str, str, int], Measurements]:
    """Each summary against those of all the other summarizers, which is what they are ranked on."""
    grouped: dict[tuple[str, int], list[Result]] = {}
    for row in (row for row in run.results if row.status != "error"):
        grouped.setdefault((row.document, row.sample), []).append(row)
    groups = [rows for rows in grouped.values() if len(rows) > 1]
    tasks = [tuple(map(scoring.sample, rows)) for rows in groups]
    measured = await measure_together(scorer, tasks, scoring.runtime)
    return {
        (row.summarizer, row.document, row.sample): found
        for rows, sides in zip(groups, measured, strict=True)
        for row, found in zip(rows, sides, strict=True)
    }


async def with_paired_scores(run: Run, scoring: Scoring) -> Run:
    """Call it last before the verdict, once the run has its results and its baseline."""
    if not scoring.paired:
        return run
    matches: dict[tuple[str, Side], dict[tuple[str, int, int], list[Measurements]]] = {}
    shown: dict[tuple[str, str, int], Measurements] = {}
    for scorer in scoring.paired:
        sides = (
            (n, side) for n in run.summarizers for side in sides_for(run.gate, scorer.names, n)
        )
        for name, side in sides:
            rows = list(_counterparts(run.results_of(name), run.other_side(name, side)))
            for (own, other), found in zip(rows, await _paired(rows, scorer, scoring), strict=True):
                match = matches.setdefault((name, side), {})
                both = match.setdefault((own.document, own.sample, other.sample), [{}, {}])
                for collected, new in zip(both, found, strict=True):
                    collected |= new
                key = name, own.document, own.sample
                shown[key] = found[0] | shown.get(key, {})
        if isinstance(scorer.metric, PooledMetric):
            for key, pooled in (await _pooled(run, scorer, scoring)).items():
                shown[key] = shown.get(key, {}) | pooled
    alone = {name: NO_OTHER_SIDE for scorer in scoring.paired for name in scorer.names}
    results = tuple(
        row.with_measurements(alone | shown.get((row.summarizer, row.document, row.sample), {}))
        for row in run.results
    )
    return run.model_copy(
        update={"results": results, "matches": tuple(_match(*k, v) for k, v in matches.items())}
    )


def _match(
    name: str, side: Side, found: Mapping[tuple[str, int, int], list[Measurements]]
) -> Match:
    pairs = (
        MeasuredPair(document=document, sample=sample, other_sample=theirs, own=own, other=other)
        for (document, sample, theirs), (own, other) in found.items()
    )
    return Match(summarizer=name, side=side, pairs=tuple(pairs))
