"""Items that no summary may lose, and statements that none may make."""

from collections.abc import Iterator, Sequence

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.findings import Finding
from sumgate.harness.records.changes import item_changes
from sumgate.harness.records.runs import Run, by_document
from sumgate.harness.records.scores import Result, ScoreInfo


def _with_required(results: Sequence[Result], score: str) -> dict[str, list[Result]]:
    return {
        document: rows
        for document, rows in by_document(results).items()
        if any(item.required for row in rows for item in row.of(score).items)
    }


def _finding(documents: list[str], item: str, state: str) -> Iterator[Finding]:
    if documents:
        count = plural(len(documents), f"{item} is", f"{item}s are")
        yield Finding("fail", f"{count} {state}.", tuple(dict.fromkeys(documents)))


def check_required(
    before: Sequence[Result], after: Sequence[Result], score: str, info: ScoreInfo
) -> Iterator[Finding]:
    earlier = by_document(before)
    lost = [
        document
        for document, rows in _with_required(after, score).items()
        for change in item_changes(earlier.get(document, []), rows, score, expected=True)
        if change.breaks_requirement
    ]
    return _finding(lost, f"required {info.item}", "newly lost")


def check_required_in_new(run: Run, summarizer: str, score: str) -> Iterator[Finding]:
    """Nobody has accepted the loss in a document that the baseline does not have."""
    pairing = run.pairings.get(summarizer)
    unpaired = {*pairing.new, *pairing.changed} if pairing else set()
    results = [row for row in run.results_of(summarizer) if row.document in unpaired]
    if run.scores[score].prohibits:
        return check_prohibited([], results, score, run.scores[score])
    missing = [
        document
        for document, rows in _with_required(results, score).items()
        for change in item_changes([], rows, score, expected=True)
        if change.item.required and change.now <= 0.5
    ]
    item = f"required {run.scores[score].item}"
    return _finding(missing, item, "missing in new or changed documents")


def check_prohibited(
    before: Sequence[Result], after: Sequence[Result], score: str, info: ScoreInfo
) -> Iterator[Finding]:
    """Any sample that makes one fails, unless the accepted summary made it as often."""
    earlier = by_document(before)
    stated = [
        document
        for document, rows in by_document(after).items()
        for change in item_changes(earlier.get(document, []), rows, score, expected=False)
        if change.is_harm
    ]
    return _finding(stated, info.item, info.fault)
