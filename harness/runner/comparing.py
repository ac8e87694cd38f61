"""Gives each summarizer its other sides: the baseline on today's scores, and the paired scores."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.progress import some_of
from sumgate.harness.gate.pairing import pair, require_most_compared, require_pairing
from sumgate.harness.records.documents import Document
from sumgate.harness.records.rules import Rule
from sumgate.harness.records.runs import (
    DocumentInfo,
    Match,
    MeasuredPair,
    Pairing,
    Run,
    Side,
    Snapshot,
    by_document,
    side_of,
)
from sumgate.harness.records.scores import Measurement, Result
from sumgate.harness.runner.scoring import Measurements, Scoring, measure_pairs, unmeasured
from sumgate.harness.storage.choosing import Chosen
from sumgate.harness.suites.loaded import LoadedSuite

NO_OTHER_SIDE = Measurement(reason="there is no other summary to compare with")


def pair_with_baseline(
    suite: LoadedSuite,
    chosen: Chosen,
    documents: Sequence[Document],
    *,
    from_git: bool,
    lenient: bool,
) -> dict[str, Pairing]:
    """`lenient` is for a run that is about to become the baseline, and so needs none."""
    baseline, contents = chosen.baseline, {d.id: d.content_hash for d in documents}
    pairings = {
        name: pair(baseline.summarizers[name], baseline.anchors.get(name), contents)
        for name in suite.summarizers
        if baseline and name in baseline.summarizers
    }
    if lenient:
        return pairings
    accept = suite.accept_command + (' --reason "..."' if from_git else "")
    missing = [name for name in suite.summarizers if name not in pairings]
    has_required = any(fact.required for document in documents for fact in document.facts)
    if missing and (suite.needs_baseline or (baseline and suite.gate and has_required)):
        if baseline is None:
            raise InputError(
                f"The gate needs a baseline, and there is no {chosen.where}. "
                f"Record one with `{accept}`, and commit it."
            )
        raise InputError(
            f"The baseline {chosen.where} has no summarizer named {some_of(missing)}; it has "
            f"{some_of(list(baseline.summarizers))}. Add it with `{accept} --only-new`."
        )
    for pairing in pairings.values():
        fix = f"Restore the documents, or record a new baseline with `{accept}`."
        require_pairing(pairing, chosen.where, fix)
        if suite.needs_baseline:
            require_most_compared(pairing, chosen.where, f"Add them with `{accept} --only-new`.")
    return pairings


class Rescoring:
    """Both sides are measured alike: a stored score counts only if it would be made so today."""

    def __init__(self, scoring: Scoring, infos: Mapping[str, DocumentInfo]) -> None:
        self._scoring, self._infos = scoring, infos
        self.rescored: set[str] = set()
        """The scores whose stored values could not be trusted."""

    async def of(self, pairing: Pairing, results: Sequence[Result]) -> Pairing:
        """`results` are this run's own."""
        baseline = self._levelled(await self._snapshot(pairing.baseline), results)
        anchor = pairing.anchor and self._levelled(await self._snapshot(pairing.anchor), results)
        return pairing.model_copy(update={"baseline": baseline, "anchor": anchor})

    async def _snapshot(self, snapshot: Snapshot) -> Snapshot:
        scorers = self._scoring.plain
        signatures = {name: scorer.signature for scorer in scorers for name in scorer.names}
        hashes = {name: self._infos[name].hashes for name in snapshot.documents}
        trusted = [
            name
            for scorer in scorers
            if scorer.metric.fixed
            and all(snapshot.signatures.get(each) == scorer.signature for each in scorer.names)
            for name in scorer.names
        ]
        same = hashes == snapshot.documents
        if same and len(trusted) == len(signatures) and snapshot.signatures == signatures:
            return snapshot
        self.rescored |= {s.names[0] for s in scorers if not (same and s.names[0] in trusted)}
        kept = [
            {name: row.of(name) for name in trusted}
            if hashes[row.document] == snapshot.documents[row.document]
            else {}
            for row in snapshot.results
        ]
        results = tuple(await self._scoring.score(snapshot.results, kept))
        return Snapshot(
            settings=snapshot.settings, signatures=signatures, documents=hashes, results=results
        )

    def _levelled(self, snapshot: Snapshot, results: Sequence[Result]) -> Snapshot:
        """An unchanged summary gets this run's scores, since processors round differently."""
        current = {(row.document, row.summary): row for row in results}
        names = [n for s in self._scoring.plain if s.metric.reuse == "always" for n in s.names]

        def level(old: Result) -> Result:
            new = current.get((old.document, old.summary), old)
            if all(new.of(name).value == old.of(name).value for name in names) or new.errors:
                return old
            return old.with_measurements({name: new.of(name) for name in names})

        return snapshot.model_copy(update={"results": tuple(map(level, snapshot.results))})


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


async def with_paired_scores(run: Run, scoring: Scoring) -> Run:
    """Call it last before the verdict, once the run has its results and its baseline."""
    if not scoring.paired:
        return run
    matches: dict[tuple[str, Side], dict[tuple[str, int, int], list[Measurements]]] = {}
    shown: dict[tuple[str, str, int], Measurements] = {}
    for scorer in scoring.paired:
        wanted = [
            (side, *rows)
            for name in run.summarizers
            for side in sides_for(run.gate, scorer.names, name)
            for rows in _counterparts(run.results_of(name), run.other_side(name, side))
        ]
        made = ["error" not in (own.status, other.status) for _, own, other in wanted]
        pairs = [
            (scoring.sample(own), scoring.sample(other)) for _, own, other in compress(wanted, made)
        ]
        measured = iter(await measure_pairs(scorer, pairs, scoring.runtime))
        for (side, own, other), is_made in zip(wanted, made, strict=True):
            found = (
                next(measured) if is_made else [unmeasured(scorer.names, "there is no summary")] * 2
            )
            match = matches.setdefault((own.summarizer, side), {})
            both = match.setdefault((own.document, own.sample, other.sample), [{}, {}])
            for collected, new in zip(both, found, strict=True):
                collected |= new
            key = own.summarizer, own.document, own.sample
            shown[key] = found[0] | shown.get(key, {})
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
