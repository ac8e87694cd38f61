"""A run without its documents' titles, summaries and items."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from sumgate.harness.records.runs import DocumentInfo, Match, MeasuredPair, Pairing, Run, Snapshot
from sumgate.harness.records.scores import Item, Measurement, Result, ScoreInfo, item_id

REDACTED = "[redacted]"
# What a server or a user's code says of an error may quote a few words, so only its kind stays.
_FOREIGN_MESSAGE = re.compile(
    r"(raised \w+|it reported|exited with -?\d+|HTTP \d+|\w+Error): .*", re.DOTALL
)


def _message(text: str) -> str:
    return _FOREIGN_MESSAGE.sub(r"\1", text)


class _Redactor:
    """Numbers each document's items alike on every side. A hash of a short text would betray it."""

    def __init__(self, run: Run) -> None:
        self._scores = run.scores
        self._numbers: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)

    def _item(self, item: Item, document: str, score: str) -> Item:
        numbers = self._numbers[document, score]
        number = numbers.setdefault(item.id, len(numbers) + 1)
        text = f"[{self._scores.get(score, ScoreInfo()).item} {number}]"
        update = {"id": item_id(text), "text": text, "evidence": "", "span": None}
        return item.model_copy(update=update)

    def _measurements(self, found: dict[str, Measurement], document: str) -> dict[str, Measurement]:
        return {
            score: replace(
                each,
                error=each.error and _message(each.error),
                note=None,
                items=tuple(self._item(item, document, score) for item in each.items),
            )
            for score, each in found.items()
        }

    def _result(self, result: Result) -> Result:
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
                "measurements": self._measurements(result.measurements, result.document),
            }
        )

    def results(self, results: Iterable[Result]) -> tuple[Result, ...]:
        return tuple(map(self._result, results))

    def _snapshot(self, snapshot: Snapshot) -> Snapshot:
        return snapshot.model_copy(update={"results": self.results(snapshot.results)})

    def pairing(self, pairing: Pairing) -> Pairing:
        anchor = pairing.anchor and self._snapshot(pairing.anchor)
        return pairing.model_copy(
            update={"baseline": self._snapshot(pairing.baseline), "anchor": anchor}
        )

    def _pair(self, pair: MeasuredPair) -> MeasuredPair:
        own, other = (self._measurements(side, pair.document) for side in (pair.own, pair.other))
        return pair.model_copy(update={"own": own, "other": other})

    def match(self, match: Match) -> Match:
        return match.model_copy(update={"pairs": tuple(map(self._pair, match.pairs))})


def _document(info: DocumentInfo) -> DocumentInfo:
    facts = (f.model_copy(update={"text": f"[fact {n}]"}) for n, f in enumerate(info.facts, 1))
    return info.model_copy(update={"title": None, "facts": tuple(facts)})


def redacted(run: Run) -> Run:
    """Ids, tags, settings, scores and the verdict stay. Items are numbered."""
    redactor = _Redactor(run)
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
            "results": redactor.results(run.results),
            "pairings": {name: redactor.pairing(each) for name, each in run.pairings.items()},
            "matches": tuple(map(redactor.match, run.matches)),
        }
    )
