"""How often `gate: standard` is right, with the offline judge.

    python benchmarks/standard_gate.py DATA REGRESSIONS [PART ...]

DATA is as for `judge_agreement.py`. REGRESSIONS has a folder for each set, with `documents.jsonl`
and a file of summaries for each version. The parts are news, clinic, ragtruth, tofueval, the name
of a set, `earlier:SET` for the rules of the first README, and speed. The judge's opinions stay in
the usual cache, so a part that was run before takes seconds.
"""

import asyncio
import operator
import random
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

from labelled_sets import rows_of
from workload import SUMGATE, measured, scratch, write_rows

import sumgate
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.gate.standard import with_standard_rules
from sumgate.harness.judges.offline.judge import SECOND, NliJudge
from sumgate.harness.metrics.base import Sample, Scorer, infos_of
from sumgate.harness.metrics.claims import ClaimComparison
from sumgate.harness.metrics.guards import Guards
from sumgate.harness.models.local.embedder import Embedder
from sumgate.harness.records.changes import all_item_changes
from sumgate.harness.records.runs import (
    DocumentInfo,
    Match,
    MeasuredPair,
    Pairing,
    Run,
    Side,
    by_document,
)
from sumgate.harness.runner.scoring import measure_together
from sumgate.harness.text.sentences import sentence_spans

DOCUMENTS, TRIALS = 30, 1000
SYSTEMS = {
    "news": (
        "openai/gpt-4o-2024-11-20",
        "meta-llama/Llama-3.3-70B-Instruct",
        "google/gemini-2.0-flash-001",
    ),
    "clinic": ("Text-Davinci-002", "Text-Davinci-003"),
}
HARMLESS = ("reworded", "as_json", "as_prose", "chatty")
EARLIER_GATE = {name: {"max_drop": 0.1} for name in ("fact_recall", "faithfulness")}
SCORERS = [Scorer(m, tuple(m.gives)) for m in (ClaimComparison(judge=NliJudge()), Guards())]
ROW = {"summarizer": "ours", "sample": 0, "status": "ok"}
GATE = with_standard_rules({}, is_graded=False, has_facts=False)


def measure(cases):
    """From (document, summary, summary) to the measurements of each side."""

    async def all_of(wanted):
        async with Runtime() as runtime:
            groups = [(Sample(document, a), Sample(document, b)) for document, a, b in wanted]
            claims, guards = [await measure_together(each, groups, runtime) for each in SCORERS]
            return [list(map(operator.or_, *sides)) for sides in zip(claims, guards, strict=True)]

    distinct = list(dict.fromkeys(cases))
    return dict(zip(distinct, asyncio.run(all_of(distinct)), strict=True))


def verdict(cases, found):
    """Each case is a document, its baseline's summary and its candidate's."""
    before, after = (
        Run(
            suite="trial",
            created=datetime.now(UTC),
            version="",
            gate=GATE,
            scores=infos_of(SCORERS),
            summarizers={"ours": {}},
            documents={case[0].id: DocumentInfo.of(case[0]) for case in cases},
            results=[sumgate.Result(document=c[0].id, summary=c[at], **ROW) for c in cases],
        )
        for at in (1, 2)
    )
    pairs = [
        MeasuredPair(document=c[0].id, sample=0, other_sample=0, own=found[c][1], other=found[c][0])
        for c in cases
    ]
    update = {"matches": (Match(summarizer="ours", side=Side(), pairs=pairs),)}
    update["pairings"] = {"ours": Pairing(baseline=before.snapshot("ours"))}
    return evaluate(after.model_copy(update=update))


def show(label, trials):
    found = measure([case for cases in trials for case in cases])
    runs = (verdict(cases, found) for cases in trials)
    counts = Counter(
        key
        for run in runs
        for key in (run.verdict, *(c.score for c in run.checks if c.outcome == "fail"))
    )
    shares = ", ".join(f"{key} {count / len(trials):.1%}" for key, count in counts.most_common())
    drops = [a["claim_recall"].value - b["claim_recall"].value for a, b in found.values()]
    effect = f"claim_recall falls by {fmean(drops):.3f}, SD {stdev(drops):.3f}"
    print(f"{label}, {len(trials):,} trials: {shares}; {effect}", flush=True)


def without_a_sentence(summary):
    spans = sentence_spans(summary)
    start, end = random.Random(summary).choice(spans)
    return summary[:start] + summary[end:]


def two_models(data, name):
    is_news, dice = name == "news", random.Random(0)
    sources = rows_of(data / ("sources_ragtruth.jsonl" if is_news else "documents_acibench.jsonl"))
    rows = rows_of(data / f"summaries_{'news' if is_news else 'acibench'}.jsonl")
    made = {
        (row["doc_id"], row["system"]): row["summary"] for row in rows if row["summary"].strip()
    }
    documents = [sumgate.Document(id=r.get("doc_id") or r["id"], text=r["text"]) for r in sources]
    documents = [d for d in documents if all((d.id, system) in made for system in SYSTEMS[name])]
    documents, pairs = dice.sample(documents, DOCUMENTS), list(combinations(SYSTEMS[name], 2))
    trials = [
        [(d, *(made[d.id, s] for s in dice.sample(pairs[at % len(pairs)], 2))) for d in documents]
        for at in range(TRIALS)
    ]
    show(f"{name}, sides swapped at random", trials)
    cut = [[(d, a, without_a_sentence(b)) for d, a, b in cases] for cases in trials]
    show(f"{name}, one sentence removed", cut)


def labelled(data, name):
    """For each document, two faithful summaries and an unfaithful one, by three models."""
    grouped, dice, chosen = {}, random.Random(0), []
    for row in rows_of(data / f"faithfulness_{name}.jsonl"):
        grouped.setdefault((row["doc_id"], row.get("topic")), []).append(row)
    for key, rows in grouped.items():
        true, false = ([r["summary"] for r in rows if r["faithful"] == side] for side in (1, 0))
        if len(true) > 1 and false:
            # Topics of one meeting are separate cases, so each gets its own heading.
            document = sumgate.Document(id=str(key), text=rows[0]["source"], title=str(key))
            chosen.append((document, *dice.sample(true, 2), dice.choice(false)))
    chosen = dice.sample(chosen, DOCUMENTS)
    for label, unfaithful in (("faithful throughout", 0), ("a third unfaithful", DOCUMENTS // 3)):
        trials = [
            [
                (d, a, false) if at < unfaithful else (d, *dice.sample([a, b], 2))
                for at, (d, a, b, false) in enumerate(dice.sample(chosen, DOCUMENTS))
            ]
            for _ in range(TRIALS)
        ]
        show(f"{name}, {label}", trials)


def figures(run):
    found = ((check.score, check.comparison) for check in run.checks)
    return ", ".join(f"{s} {c.drop:.3f} p {c.p:.2g}" for s, c in found if c and c.p is not None)


def gated(folder, gate, documents, versions):
    """Accepts `base`, and gives each version's run."""
    with scratch() as here:

        def suite(version):
            ours = {"kind": "recorded", "path": folder / f"{version}.jsonl"}
            settings = {"documents": str(folder / documents), "summarizers": {"ours": ours}}
            return settings | {"gate": gate, "baseline": here / "baseline.json"}

        sumgate.accept(suite("base"))
        for version in versions:
            run = sumgate.run(suite(version), out=here / version)
            right = (run.verdict == "pass") if version in HARMLESS else (run.verdict == "fail")
            label = f"{folder.name}, {documents}, {version}"
            print(
                f"{label}: {run.verdict}, {'right' if right else 'WRONG'} ({figures(run)})",
                flush=True,
            )
            yield version, run


def harms(run, score):
    before, after = map(by_document, run.sides("ours", Side()))
    return [
        (name, change.item.text)
        for name in after
        for change in all_item_changes(before[name], after[name], {score: run.scores[score]})
        if change.is_harm
    ]


def named(found, wanted, key):
    """Those that the report names in any words: by MiniLM, with a cosine of 0.6 or more."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(Embedder().model)

    def is_named(row):
        texts = [text for document, text in found if document == row["id"]]
        vectors = model.encode([row[key], *texts], normalize_embeddings=True)
        return bool((vectors[1:] @ vectors[0] >= 0.6).any())

    return sum(map(is_named, wanted))


def versions_in(folder):
    names = sorted(path.stem for path in folder.glob("*.jsonl") if "summary" in rows_of(path)[0])
    return sorted(
        set(names) - {"base"}, key=lambda name: (name != "reworded", name != "wrong", name)
    )


def regression_set(folder):
    runs = dict(gated(folder, "standard", "documents.jsonl", versions_in(folder)))
    print(f"False errors in reworded: {len(harms(runs['reworded'], 'claim_precision'))}")
    for file, key, version, score in (
        ("omitted.jsonl", "omitted", "omits", "claim_recall"),
        ("errors.jsonl", "wrong", "wrong", "claim_precision"),
    ):
        if (folder / file).exists():
            wanted = rows_of(folder / file)
            count = named(harms(runs[version], score), wanted, key)
            print(f"Named of {file}: {count} of {len(wanted)}")
    if (folder / "documents_with_facts.jsonl").exists():
        dict(gated(folder, "standard", "documents_with_facts.jsonl", versions_in(folder)))


def earlier_gate(folder):
    harmless = [name for name in versions_in(folder) if name in HARMLESS]
    for path in sorted(folder.glob("documents*.jsonl")):
        dict(gated(folder, EARLIER_GATE, path.name, harmless))


def plain_seconds(folder, every=8):
    """float32 transformers, each sentence against its source: every 8th, scaled to all."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    texts = {row["id"]: row["text"] for row in rows_of(folder / "documents.jsonl")}
    pairs = [
        (texts[row["id"]], span.of(row["summary"]))
        for row in rows_of(folder / "reworded.jsonl")
        for span in sentence_spans(row["summary"])
    ]
    tokenizer = AutoTokenizer.from_pretrained(SECOND)
    model = AutoModelForSequenceClassification.from_pretrained(SECOND, dtype="float32").eval()
    start = time.perf_counter()
    with torch.inference_mode():
        for pair in pairs[::every]:
            model(**tokenizer(*pair, truncation="only_first", max_length=512, return_tensors="pt"))
    return (time.perf_counter() - start) * len(pairs) / len(pairs[::every])


def speed(folder):
    with scratch() as here:
        suite = {"documents": str(folder / "documents.jsonl"), "gate": "standard"}
        for version, command in (("base", "accept"), ("reworded", "run")):
            ours = {"kind": "recorded", "path": str(folder / f"{version}.jsonl")}
            write_rows(here / "a.suite.yaml", [suite | {"summarizers": {"ours": ours}}])
            cost = measured([*SUMGATE, command, "a.suite.yaml"], here, SUMGATE_CACHE=version)
    plain = plain_seconds(folder)
    print(f"A verdict: {cost}. Plain: {plain:.0f} s, {plain / cost.wall:.1f} times as long")


if __name__ == "__main__":
    data, regressions = (Path(each).resolve() for each in sys.argv[1:3])
    sets = sorted(path.name for path in regressions.iterdir() if path.is_dir())
    everything = [*SYSTEMS, "ragtruth", "tofueval", *sets, *(f"earlier:{s}" for s in sets), "speed"]
    for part in sys.argv[3:] or everything:
        if part in SYSTEMS:
            two_models(data, part)
        elif part in ("ragtruth", "tofueval"):
            labelled(data, part)
        elif part == "speed":
            speed(regressions / "mixed")
        else:
            name = part.removeprefix("earlier:")
            (regression_set if name == part else earlier_gate)(regressions / name)
