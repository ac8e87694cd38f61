"""False alarms and power of `gate: standard`: simulated findings, put through the real gate.

    python benchmarks/gate_simulation.py [TRIALS] [REWRITTEN]

A document has three critical facts and eight supporting ones, and one of five tags. Its chance of
a serious error, and its chance of losing a critical fact, each come from a Beta distribution with
a = 0.5 and the stated mean. Every draw deals them anew. REWRITTEN is a folder with `facts.jsonl`
and `judged.jsonl`, from whose harmless versions the facts and their findings are then resampled.
Length plays no part in these scores, so the guards against length and copying are left out.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import numpy as np
from labelled_sets import rows_of

from sumgate.harness.gate.counts import BASELINE_DRAWS
from sumgate.harness.gate.evaluate import evaluate, suspects_in
from sumgate.harness.gate.standard import with_standard_rules
from sumgate.harness.metrics.findings import FactRecall
from sumgate.harness.records.derived import FACTS, GRADED, from_findings
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.runs import DocumentInfo, Pairing, Run
from sumgate.harness.records.scores import Item, Result

SCORES = {name: FactRecall.gives[name] for name in (FACTS, *GRADED)}
STANDARD = with_standard_rules({}, is_graded=True, has_facts=False)
GATE = {name: rules for name, rules in STANDARD.items() if name in SCORES}
KINDS = (
    "finding",
    "decision",
    "action",
    "action",
    "action",
    "decision",
    "finding",
    "finding",
    "open",
    "",
    "",
)
SIMULATED = [
    Fact(text=str(n), kind=kind, importance="supporting" if n > 2 else "critical")
    for n, kind in enumerate(KINDS)
]
REQUIRED = Fact(text="required", required=True)
OUTCOMES = {"fully": "supported", "partly": "partial", "no": "not_stated"}
ERROR = Item(text="an error", outcome="contradicted", severity="serious")
HARMLESS = ("base", "again", "prose")


@dataclass(frozen=True)
class Scenario:
    documents: int = 30
    summarizers: int = 1
    varies: bool = True
    chance: float = 0
    """The share of summaries with an error, and of those without a critical fact."""
    wrong: int = 0
    lost: int = 0
    """How many documents of the first summarizer now always have that fault."""
    required_kept: float | None = None
    judge: tuple[float, float] = (1, 0)
    """The share of errors that it finds, and of true summaries that it flags."""
    resampled: Path | None = None


@cache
def judged_in(folder):
    kept = [row for row in rows_of(folder / "judged.jsonl") if row["version"] in HARMLESS]
    return [
        ([Fact(**each) for each in row["facts"]], [r["kept"] for r in kept if r["id"] == row["id"]])
        for row in rows_of(folder / "facts.jsonl")
    ]


@cache
def item(fact, kept):
    grades = {"importance": fact.importance, "kind": fact.kind, "required": fact.required}
    return Item(text=fact.text, outcome=OUTCOMES[kept], **grades)


class Source:
    """One document, and how hard it is."""

    def __init__(self, number, scenario, random):
        self.number, self.scenario, self.random = number, scenario, random
        self.facts, self.findings = SIMULATED, None
        if scenario.resampled:
            every = judged_in(scenario.resampled)
            self.facts, self.findings = every[random.integers(len(every))]
        self.facts = self.facts + [REQUIRED] * (scenario.required_kept is not None)
        mean = scenario.chance
        self.error, self.loss = random.beta(0.5, 0.5 * (1 - mean) / mean, 2) if mean else (0, 0)
        self.omitted = [0] * 3 + [*random.beta(0.5, 2.8, len(KINDS) - 3)]
        text = str(number)
        self.info = DocumentInfo.of(Document(id=text, text=text, tags=number % 5, facts=self.facts))

    def _kept(self):
        random = self.random
        if self.findings:
            return list(self.findings[random.integers(len(self.findings))])
        rolls = zip(random.random(len(KINDS)), self.omitted, strict=True)
        kept = ["no" if r < p / 2 else "partly" if r < p else "fully" for r, p in rolls]
        kept[1] = "no" if random.random() < self.loss else kept[1]
        return kept

    def draw(self, summarizer, sample, is_new):
        scenario, random, kept = self.scenario, self.random, self._kept()
        is_harmed = is_new and summarizer == "0"
        if is_harmed and self.number < scenario.lost:
            kept[next(n for n, f in enumerate(self.facts) if f.importance == "critical")] = "no"
        if scenario.required_kept is not None:
            kept.append("fully" if random.random() < scenario.required_kept else "no")
        is_wrong = (is_harmed and self.number < scenario.wrong) or random.random() < self.error
        errors = [ERROR] * (random.random() < scenario.judge[not is_wrong])
        found = from_findings(self.facts, list(map(item, self.facts, kept)), errors)
        return Result.model_construct(
            summarizer=summarizer, document=str(self.number), sample=sample, status="ok",
            summary=str(random.random()), measurements={name: found[name] for name in SCORES},
        )  # fmt: skip


def trial(scenario, random):
    """The run, once it has drawn its suspects again as a real one does."""
    sources = [Source(number, scenario, random) for number in range(scenario.documents)]
    names = [str(n) for n in range(scenario.summarizers)]

    def drawn(names, samples, is_new):
        return tuple(s.draw(name, n, is_new) for name in names for s in sources for n in samples)

    before = Run(
        suite="simulation", created=datetime.now(UTC), version="", gate=GATE, scores=SCORES,
        summarizers={name: {} for name in names}, results=drawn(names, [0], False),
        documents={str(each.number): each.info for each in sources},
    )  # fmt: skip
    more = range(1, BASELINE_DRAWS if scenario.varies else 1)
    snapshots = {
        n: before.snapshot(n).model_copy(update={"draws": drawn([n], more, False)}) for n in names
    }
    pairings = {name: Pairing(baseline=each) for name, each in snapshots.items()}
    run = evaluate(
        before.model_copy(update={"results": drawn(names, [0], True), "pairings": pairings})
    )
    while suspects := suspects_in(run, to_convict=names):
        rows = (sources[int(document)].draw(name, 1, True) for name, document in suspects)
        run = evaluate(run.model_copy(update={"redraws": (*run.redraws, *rows)}))
    return run


def rates(scenario, trials):
    """The shares that fail and that are inconclusive, and the extra draws for each summary."""
    random, found = np.random.default_rng(1), []
    for run in (trial(scenario, random) for _ in range(trials)):
        extra = len(run.redraws) / len(run.results)
        found.append((run.verdict == "fail", run.verdict == "inconclusive", extra))
    return tuple(np.mean(found, axis=0))


def rows_for(suite):
    yield "Nothing worse, no chance errors", suite
    for chance in (0.05, 0.1, 0.15):
        yield f"Nothing worse, {chance:.0%}, varies", replace(suite, chance=chance)
        yield (
            f"Nothing worse, {chance:.0%}, deterministic",
            replace(suite, chance=chance, varies=False),
        )
    yield (
        "Nothing worse, 5%, required facts kept 80%",
        replace(suite, chance=0.05, required_kept=0.8),
    )
    yield "4 new errors", replace(suite, wrong=4, varies=False)
    yield "4 lost critical facts", replace(suite, lost=4, varies=False)
    yield "2 recurring errors, 5%", replace(suite, wrong=2, chance=0.05)
    yield (
        "A third newly wrong, 5%",
        replace(suite, wrong=round(suite.documents / 3), chance=0.05, varies=False),
    )


def line(job):
    label, scenario, trials = job
    fails, open_, extra = rates(scenario, trials)
    return f"{label}: {fails:.1%} fail, {open_:.1%} inconclusive, {extra:.1%} more draws ({trials})"


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 1000
    suites = {
        "30 documents": (Scenario(), trials),
        "Six summarizers": (Scenario(summarizers=6), trials // 4),
        "A fallible judge": (Scenario(judge=(0.62, 0.05)), trials // 2),
        "10 documents": (Scenario(documents=10), trials // 2),
        "100 documents": (Scenario(documents=100), trials // 4),
    }
    if sys.argv[2:]:
        suites["Resampled"] = Scenario(resampled=Path(sys.argv[2])), trials // 2
    jobs = [
        (f"{name}. {label}", scenario, count)
        for name, (suite, count) in suites.items()
        for label, scenario in rows_for(suite)
    ]
    with ProcessPoolExecutor() as pool:
        for each in pool.map(line, jobs):
            print(each, flush=True)
