"""From a run's summaries to its verdict: scores on every side, labels, and a second reading."""

from collections.abc import Sequence

from sumgate.harness.basics.errors import MeasurementError
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.gate.labelling import with_labels
from sumgate.harness.gate.pairing import pairing_notices
from sumgate.harness.records.labels import Label
from sumgate.harness.records.runs import Run
from sumgate.harness.runner.comparing import Rescoring
from sumgate.harness.runner.matching import with_paired_scores
from sumgate.harness.runner.redrawing import Redrawing
from sumgate.harness.runner.rejudging import read_again, vouched_findings
from sumgate.harness.runner.scoring import Scoring


async def measured(
    run: Run,
    scoring: Scoring,
    labels: Sequence[Label],
    *,
    trusts: bool,
    redrawing: Redrawing | None = None,
) -> Run:
    """`trusts` is whether the judge's server still answers under the name that the baseline has."""
    stored = run.pairings.values() if trusts else ()
    known = await vouched_findings(stored, run.documents, run.results, scoring)
    kept = [known.get((row.document, row.summary), {}) for row in run.results]
    results = await scoring.score(run.results, kept)
    rescoring = Rescoring(scoring, run.documents, known)
    pairings = {name: await rescoring.of(each, results) for name, each in run.pairings.items()}
    notices = [*run.notices, *pairing_notices(pairings)]
    if again := ", ".join(sorted(rescoring.rescored)):
        notices.append(f"The baseline was scored again, so that both sides meet the same {again}.")
    update = {"results": tuple(results), "pairings": pairings, "notices": tuple(notices)}
    run = await with_paired_scores(run.model_copy(update=update), scoring)
    run = evaluate(with_labels(run, labels))
    run = await redrawing.confirmed(run) if redrawing else run
    try:
        reread = await read_again(run, scoring)
    except MeasurementError as error:  # such as a budget with no room for it
        notice = f"The verdict rests on the judge's first reading alone. {error}"
        return run.model_copy(update={"notices": (*run.notices, notice)})
    if not reread:
        return run
    reread = evaluate(with_labels(reread, labels))
    reread = await redrawing.confirmed(reread) if redrawing else reread
    if reread.verdict == "fail":
        return reread
    notice = "The judge's first reading failed the gate. Its second, of both sides, did not."
    return reread.model_copy(update={"notices": (*reread.notices, notice)})
