"""Pairs stored summaries with today's documents."""

from collections.abc import Mapping

from sumgate.harness.errors import InputError
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.progress import plural, some_of
from sumgate.harness.records.runs import DocumentHashes, Reference, Run, Snapshot

LEAST_PAIRED_SHARE = 0.8


def keeping(snapshot: Snapshot, contents: Mapping[str, str]) -> Snapshot:
    """Only the documents whose content is still what the snapshot saw."""
    kept = {n: h for n, h in snapshot.documents.items() if contents.get(n) == h.content}
    results = tuple(result for result in snapshot.results if result.document in kept)
    return snapshot.model_copy(update={"documents": kept, "results": results})


def pair(baseline: Snapshot, anchor: Snapshot | None, contents: Mapping[str, str]) -> Reference:
    """`contents` maps the id of each of today's documents to its content hash."""
    known, paired = baseline.documents, keeping(baseline, contents)
    return Reference(
        baseline=paired,
        anchor=keeping(anchor, contents) if anchor else None,
        new=tuple(name for name in contents if name not in known),
        changed=tuple(name for name in contents if name in known and name not in paired.documents),
        removed=tuple(name for name in known if name not in contents),
    )


def describe_unpaired(reference: Reference) -> str:
    kinds = {"new": reference.new, "changed": reference.changed, "removed": reference.removed}
    return "; ".join(f"{kind}: {some_of(names)}" for kind, names in kinds.items() if names)


def require_pairing(reference: Reference, where: str, fix: str) -> None:
    paired = len(reference.baseline.documents)
    total = paired + len(reference.changed) + len(reference.removed)
    if paired < LEAST_PAIRED_SHARE * total - 1e-9:
        raise InputError(
            f"Only {paired:,} of the {plural(total, 'document')} in {where} are unchanged, too "
            f"few to compare ({describe_unpaired(reference)}). {fix}"
        )


def pairing_notices(references: Mapping[str, Reference]) -> list[str]:
    described = dict.fromkeys(filter(None, map(describe_unpaired, references.values())))
    return [f"Documents left out of the comparison: {each}." for each in described]


def _whole(hashes: DocumentHashes) -> str:
    return hashes.content + hashes.ruler


def compare_runs(before: Run, after: Run, *, strict: bool = False) -> Run:
    """The second run, judged by its own rules with the first as its baseline."""
    if before.redacted != after.redacted:
        raise InputError("One run is redacted and the other is not. Compare two of a kind.")
    for name, info in after.scores.items():
        other = before.scores.get(name)
        if other is None and name in after.gate:
            raise InputError(f"The first run has no `{name}`. Run both with the same scores.")
        if other and other.signature != info.signature:
            raise InputError(
                f"The runs measured `{name}` with different rulers: the signatures are "
                f"{other.signature} and {info.signature}. Run both with the same metrics and judge."
            )
    needed = any(rule.needs_baseline for rules in after.gate.values() for rule in rules)
    unknown = [name for name in after.summarizers if name not in before.summarizers]
    if unknown and (needed or len(unknown) == len(after.summarizers)):
        raise InputError(
            f"The first run has no summarizer named {some_of(unknown)}. Runs are paired by "
            f"name, and it has {some_of(list(before.summarizers))}."
        )
    # With no judge at hand, a document whose facts changed cannot be scored again: it is unpaired.
    contents = {
        name: info.hashes.content
        if name in before.documents and _whole(before.documents[name].hashes) == _whole(info.hashes)
        else ""
        for name, info in after.documents.items()
    }
    references = {
        name: pair(before.snapshot(name), None, contents)
        for name in after.summarizers
        if name not in unknown
    }
    for reference in references.values():
        require_pairing(reference, "the first run", "Compare runs of the same documents and facts.")
    notices = pairing_notices(references)
    if not needed:
        notices.append("No rule has a max_drop against a baseline, so no drop can fail.")
    update = {"references": references, "notices": tuple(notices), "strict": strict}
    # This verdict is not about the suite's baseline, so `accept` must not take it for that.
    unrelated = dict.fromkeys(("baseline_ref", "baseline_checksum"))
    return evaluate(after.model_copy(update=update | unrelated))
