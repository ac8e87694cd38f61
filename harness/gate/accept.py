"""Turns a run into the next baseline."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from sumgate.harness.basics.errors import InputError, MeasurementError, SumgateError
from sumgate.harness.records.baselines import Acceptance, Baseline
from sumgate.harness.records.rules import Check
from sumgate.harness.records.runs import Pairing, Run, Snapshot
from sumgate.harness.records.scores import Measurement


class FailingRunError(SumgateError):
    exit_code = 1


def can_be_accepted(checks: Iterable[Check]) -> bool:
    """Whether a new baseline would settle one of the failures."""
    return any("baseline" in check.fails_on for check in checks)


def _lean(snapshot: Snapshot) -> Snapshot:
    """Without steps and evidence, which quote the documents at length. Their spans stay."""

    def lean(measurement: Measurement) -> Measurement:
        bare = {"evidence": "", "lost_at": None}
        return replace(
            measurement, items=tuple(i.model_copy(update=bare) for i in measurement.items)
        )

    results = [
        row.model_copy(
            update={"steps": (), "measurements": {n: lean(m) for n, m in row.measurements.items()}}
        )
        for row in snapshot.results
    ]
    return snapshot.model_copy(update={"results": tuple(results)})


def _extended(old: Snapshot, new: Snapshot) -> Snapshot:
    """The old rows, which the run has scored as it does its own, and the new documents' rows."""
    added = tuple(result for result in new.results if result.document not in old.documents)
    return new.model_copy(update={"settings": old.settings, "results": old.results + added})


def _require_acceptable(run: Run, old: Baseline | None, reason: str | None, only_new: bool) -> None:
    if run.redacted:
        raise InputError("A redacted run holds no summaries. Accept one made without --redact.")
    for result in run.results:
        if (
            cause := result.note
            if result.status == "error"
            else next(iter(result.errors.values()), None)
        ):
            raise MeasurementError(
                f"A run with errors cannot become the baseline. For {result.summarizer} on "
                f"{result.document}: {cause.rstrip('.')}. Fix that, then accept with --resume."
            )
    if errors := [check for check in run.checks if check.outcome == "error"]:
        raise MeasurementError(f"The run cannot become the baseline. {errors[0].reasons[0]}")
    if reason and not only_new:
        return
    if old and run.baseline_checksum != old.checksum:
        raise InputError(
            "That run was not compared with the present baseline, so its verdict says nothing "
            "about it. Accept a new run, without --from, or replace all of it with a --reason."
        )
    for check in () if reason else run.checks:
        if check.outcome == "fail" and not (only_new and check.summarizer in run.pairings):
            raise FailingRunError(
                f"The run fails, so it was not accepted. {check.summarizer}: {check.reasons[0]} "
                'To accept it all the same, say why: --reason "..."'
            )


def _outcomes(snapshot: Snapshot) -> list[object]:
    return [(result.summary, result.scores) for result in snapshot.results]


def _next_pair(
    now: Snapshot, pairing: Pairing | None, *, moves_anchor: bool, only_new: bool
) -> tuple[Snapshot, Snapshot | None]:
    if pairing is None or (moves_anchor and not only_new):
        return now, None
    baseline = _extended(pairing.baseline, now) if only_new else now
    anchor = _extended(pairing.anchor or pairing.baseline, now)
    same = _outcomes(anchor) == _outcomes(baseline)
    return baseline, None if same else anchor


def next_baseline(
    run: Run, old: Baseline | None, *, reason: str | None = None, only_new: bool = False
) -> Baseline:
    """A reason makes the run the new anchor too. `only_new` leaves every paired row as it is."""
    reason = (reason or "").strip() or None
    _require_acceptable(run, old, reason, only_new)
    summarizers, anchors = {}, {}
    for name in run.summarizers:
        pairing = run.pairings.get(name) if old else None
        baseline, anchor = _next_pair(
            run.snapshot(name), pairing, moves_anchor=bool(reason), only_new=only_new
        )
        summarizers[name] = _lean(baseline)
        if anchor:
            anchors[name] = _lean(anchor)
    if old and only_new:
        gone = [name for name in old.summarizers if name not in summarizers]
        summarizers |= {name: old.summarizers[name] for name in gone}
        anchors |= {name: old.anchors[name] for name in gone if name in old.anchors}
    given = (Acceptance(reason=reason, at=datetime.now(UTC)),) if reason else ()
    return Baseline(
        reasons=(*(old.reasons if old else ()), *given),
        derived_facts={i.derived_from: i.facts for i in run.documents.values() if i.derived_from},
        summarizers=summarizers,
        anchors=anchors,
    )
