"""Between the live records and their stored form, which has each score's number apart."""

from collections.abc import Callable, Mapping
from typing import Any

from sumgate.harness.records.baselines import Baseline
from sumgate.harness.records.runs import Match, Run, Snapshot
from sumgate.harness.records.scores import Item, Measurement, Result
from sumgate.harness.storage.format_3 import FORMAT

Data = dict[str, Any]
_Dump = Callable[[Item], Data]


def _briefly(item: Item) -> Data:
    return item.model_dump(exclude_defaults=True)


def _stored_measurements(measurements: Mapping[str, Measurement], dump: _Dump = vars) -> Data:
    return {
        "scores": {name: each.value for name, each in measurements.items()},
        "details": {
            name: {
                "reason": each.reason,
                "error": each.error,
                "note": each.note,
                "items": list(map(dump, each.items)),
            }
            for name, each in measurements.items()
            if each.items or each.reason or each.error or each.note
        },
    }


def _stored_result(result: Result, dump: _Dump = vars) -> Data:
    plain = result.model_dump(mode="json", exclude={"measurements"})
    return plain | _stored_measurements(result.measurements, dump)


def _stored_snapshot(snapshot: Snapshot, dump: _Dump = vars) -> Data:
    rows = {"results": snapshot.results, "draws": snapshot.draws}
    plain = snapshot.model_dump(mode="json", exclude=set(rows))
    return plain | {key: [_stored_result(row, dump) for row in own] for key, own in rows.items()}


def _stored_match(match: Match) -> Data:
    pairs = (
        pair.model_dump(exclude={"own", "other"})
        | {"own": _stored_measurements(pair.own), "other": _stored_measurements(pair.other)}
        for pair in match.pairs
    )
    return match.model_dump(exclude={"pairs"}) | {"pairs": pairs}


def stored_run(run: Run) -> Data:
    """The results are made as they are written, so that a large run is not held twice."""
    pairings = {
        name: pairing.model_dump(exclude={"baseline", "anchor"})
        | {"baseline": _stored_snapshot(pairing.baseline)}
        | {"anchor": pairing.anchor and _stored_snapshot(pairing.anchor)}
        for name, pairing in run.pairings.items()
    }
    return {
        "format": FORMAT,
        **run.model_dump(mode="json", exclude={"results", "redraws", "pairings", "matches"}),
        "results": (_stored_result(result) for result in run.results),
        "redraws": list(map(_stored_result, run.redraws)),
        "pairings": pairings,
        "matches": [_stored_match(match) for match in run.matches],
    }


def stored_baseline(baseline: Baseline) -> Data:
    parts = {"summarizers": baseline.summarizers, "anchors": baseline.anchors}
    return {"format": FORMAT, **baseline.model_dump(mode="json", exclude=set(parts))} | {
        part: {name: _stored_snapshot(snapshot, _briefly) for name, snapshot in snapshots.items()}
        for part, snapshots in parts.items()
    }


def _live_measurements(stored: Data) -> Data:
    details = stored.pop("details")
    return {name: {"value": v, **details.get(name, {})} for name, v in stored.pop("scores").items()}


def _revive(holder: Data) -> None:
    for result in (row for key in ("results", "draws", "redraws") for row in holder.get(key, ())):
        result["measurements"] = _live_measurements(result)


def live_run(stored: Data) -> Run:
    """`stored` is used up."""
    del stored["format"]
    sides = (each[side] for each in stored["pairings"].values() for side in ("baseline", "anchor"))
    for holder in (stored, *filter(None, sides)):
        _revive(holder)
    for pair in (pair for match in stored["matches"] for pair in match["pairs"]):
        pair |= {side: _live_measurements(pair[side]) for side in ("own", "other")}
    return Run.model_validate(stored)


def live_baseline(stored: Data) -> Baseline:
    del stored["format"]
    for snapshot in (*stored["summarizers"].values(), *stored["anchors"].values()):
        _revive(snapshot)
    return Baseline.model_validate(stored)
