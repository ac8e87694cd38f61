"""Run records for position studies, made from rules about which facts are kept."""

import random
from datetime import UTC, datetime

from sumgate.harness.records.documents import Document, Fact, third_at
from sumgate.harness.records.runs import DocumentInfo, Run
from sumgate.harness.records.scores import Measurement, Result
from support.samples import FACTS_INFO, judged


def texts(count=30, paragraphs=9, sentences=10, positions=None):
    """Like generated texts, those of one number and paragraph count share their facts."""
    positions = positions or [(index + 0.5) / paragraphs for index in range(paragraphs)]
    return [
        Document(
            id=f"{paragraphs}x{sentences}-{number}",
            text="Text.",
            facts=[Fact(text=f"Fact {number}.{i}", position=at) for i, at in enumerate(positions)],
            tags=["generated", f"paragraphs:{paragraphs}", f"sentences:{sentences}"],
        )
        for number in range(count)
    ]


def grid(count=30):
    return [text for p in (6, 9, 12) for s in (5, 10, 15) for text in texts(count, p, s)]


def by_chance(beginning, middle, end, seed=0):
    dice, chances = random.Random(seed), {"beginning": beginning, "middle": middle, "end": end}
    return lambda document, fact: dice.random() < chances[third_at(fact.position)]


def on_model(kind, model="small"):
    return {"kind": kind, "model": {"name": model}}


def run_of(documents, rules, settings=None, samples=1):
    """Each rule says whether its summarizer keeps a fact. Samples repeat the first."""
    results = []
    for name, keeps in rules.items():
        for document in documents:
            kept = [(fact.text, bool(keeps(document, fact))) for fact in document.facts]
            result = Result(
                summarizer=name,
                document=document.id,
                sample=0,
                status="ok",
                summary=" ".join(text for text, present in kept if present),
                measurements={
                    "fact_recall": Measurement(0, items=tuple(judged(*each) for each in kept))
                },
            )
            results += [result.model_copy(update={"sample": n}) for n in range(samples)]
    return Run(
        suite="study",
        created=datetime(2026, 1, 1, tzinfo=UTC),
        version="0",
        scores={"fact_recall": FACTS_INFO},
        summarizers={name: (settings or {}).get(name, {"kind": "python"}) for name in rules},
        documents={document.id: DocumentInfo.of(document) for document in documents},
        results=results,
    )


def with_changes(run, *changes):
    """The first results, changed one by one."""
    changed = [r.model_copy(update=c) for r, c in zip(run.results, changes, strict=False)]
    return run.model_copy(update={"results": (*changed, *run.results[len(changed) :])})
