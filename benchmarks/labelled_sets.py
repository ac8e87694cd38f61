"""Seeded samples of the labelled sets, from the half that is for fitting or from the other."""

import hashlib
import json
import random
from typing import NamedTuple

from sumgate.harness.metrics.base import Sample
from sumgate.harness.records.documents import Document

BY_SENTENCE = ("tofueval", "ragtruth", "dialogue")
# Their terms forbid fitting, so every document of theirs is held out.
NEVER_FITTED = ("tofueval", "faithbench", "storysumm")


class Item(NamedTuple):
    """A text to check against a source or, if it has a `fact`, a summary to find that in."""

    document: str
    is_true: bool
    summary: str
    source: str = ""
    fact: str | None = None

    @property
    def sample(self):
        facts = [self.fact] if self.fact else []
        return Sample(Document(id=self.document, text=self.source, facts=facts), self.summary)


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def is_held_out(document):
    return int(hashlib.sha256(document.encode()).hexdigest(), 16) % 2 == 1


def _items(data, name, by_sentence):
    if (path := data / f"fact_presence_{name}.jsonl").exists():
        for row in rows_of(path):
            for fact, label in zip(row["facts"], row.get("coverage", row["present"]), strict=True):
                if label != 0.5:  # partly present
                    yield Item(row["doc_id"], bool(label), row["summary"], fact=fact)
        return
    for row in rows_of(data / f"faithfulness_{name}.jsonl"):
        whole = [{"text": row["summary"], "supported": row["faithful"]}]
        for part in row.get("sentences") or () if by_sentence else whole:
            yield Item(row["doc_id"], bool(part["supported"]), part["text"], row["source"])


def sample_of(data, name, size, *, held_out, by_sentence=None):
    """Half true and half false, as far as the set has both."""
    by_sentence = name in BY_SENTENCE if by_sentence is None else by_sentence
    items = [
        item
        for item in _items(data, name, by_sentence)
        if (name in NEVER_FITTED or is_held_out(item.document)) == held_out
    ]
    random.Random(0).shuffle(items)
    true, false = ([item for item in items if item.is_true == side] for side in (True, False))
    false = false[: max(size // 2, size - len(true))]
    return sorted([*false, *true[: size - len(false)]])
