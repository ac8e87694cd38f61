"""A run without its documents' titles, summaries and facts."""

import re

from sumgate.harness.records.runs import DocumentInfo, Reference, Run, Snapshot
from sumgate.harness.records.scores import Result, Verdict

REDACTED = "[redacted]"
# What a server or a user's code says of an error may quote a few words, so only its kind stays.
_FOREIGN_MESSAGE = re.compile(
    r"(raised \w+|it reported|exited with -?\d+|HTTP \d+|\w+Error): .*", re.DOTALL
)


def _message(text: str) -> str:
    return _FOREIGN_MESSAGE.sub(r"\1", text)


def _verdicts(verdicts: tuple[Verdict, ...], label: str) -> tuple[Verdict, ...]:
    return tuple(
        verdict.model_copy(update={"statement": f"[{label} {number}]", "evidence": ""})
        for number, verdict in enumerate(verdicts, 1)
    )


def _result(result: Result) -> Result:
    steps = tuple(
        step.model_copy(
            update={"text": ""}
            # Only the bundled kinds' details are known to hold nothing but numbers.
            | ({} if step.stage in ("cluster", "path") else {"details": {}, "label": ""})
        )
        for step in result.steps
    )
    return result.model_copy(
        update={
            "summary": REDACTED if result.summary else "",
            "steps": steps,
            "note": result.note and _message(result.note),
            "errors": {name: _message(cause) for name, cause in result.errors.items()},
            "facts": _verdicts(result.facts, "fact"),
            "statements": _verdicts(result.statements, "statement"),
            "findings": {},
        }
    )


def _document(info: DocumentInfo) -> DocumentInfo:
    facts = (f.model_copy(update={"text": f"[fact {n}]"}) for n, f in enumerate(info.facts, 1))
    return info.model_copy(update={"title": None, "facts": tuple(facts)})


def _snapshot(snapshot: Snapshot) -> Snapshot:
    return snapshot.model_copy(update={"results": tuple(map(_result, snapshot.results))})


def _reference(reference: Reference) -> Reference:
    anchor = reference.anchor and _snapshot(reference.anchor)
    return reference.model_copy(
        update={"baseline": _snapshot(reference.baseline), "anchor": anchor}
    )


def redacted(run: Run) -> Run:
    """Ids, tags, settings, scores and the verdict stay. Facts are numbered."""
    return run.model_copy(
        update={
            "redacted": True,
            "reason": _message(run.reason),
            "stopped": run.stopped and _message(run.stopped),
            "notices": tuple(map(_message, run.notices)),
            "checks": tuple(
                check.model_copy(update={"reasons": tuple(map(_message, check.reasons))})
                for check in run.checks
            ),
            "documents": {name: _document(info) for name, info in run.documents.items()},
            "results": tuple(map(_result, run.results)),
            "references": {name: _reference(each) for name, each in run.references.items()},
        }
    )
