"""What `sumgate score` gives for one row."""

from collections.abc import Mapping
from typing import Any

from sumgate.harness.records.scores import Item, Result, ScoreInfo


def _judged(item: Item) -> dict[str, Any]:
    details = item.model_dump(mode="json", exclude={"text", "decided_by"})
    return {"statement": item.text, "supported": item.holds} | details


def score_line(result: Result, infos: Mapping[str, ScoreInfo]) -> dict[str, Any]:
    """A field with nothing to say is left out."""
    judged: dict[str, list[dict[str, Any]]] = {"facts": [], "statements": []}
    reasons, findings = {}, {}
    for name, found in result.measurements.items():
        info, reasons[name] = infos[name], found.note or found.reason
        if info.of_facts or info.item == "claim":
            judged["facts" if info.of_facts else "statements"] += map(_judged, found.items)
        else:
            faults = [item.text for item in found.items if not item.holds]
            findings[name] = faults or ([found.note] if found.note else [])
    fields = {
        "scores": result.scores,
        "reasons": {name: reason for name, reason in reasons.items() if reason},
        "errors": result.errors,
        **judged,
        "findings": {name: faults for name, faults in findings.items() if faults},
        "status": result.status,
    }
    return {"id": result.document} | {name: value for name, value in fields.items() if value}
