"""The baseline: accepted summaries and scores, without the documents."""

import base64
import hashlib
import hmac
import json
from collections.abc import Sequence
from datetime import datetime
from operator import xor

from sumgate.harness.basics.record import Record
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.runs import Snapshot

_TAG_BYTES = 12


class Acceptance(Record):
    """A change that was let through on purpose."""

    reason: str
    at: datetime


class Owner(Record):
    """The suite that accepted a baseline. A copy under another name has no owner."""

    suite: str
    """Its path from the baseline's folder."""
    file: str


class Baseline(Record):
    checksum: str = ""
    """Every accept rewrites this line, so two parallel accepts conflict instead of merging."""
    owner: Owner | None = None
    reasons: tuple[Acceptance, ...] = ()
    derived_facts: dict[str, str | tuple[Fact, ...]] = {}
    """By a hash of the text and references that they came from. `accept` seals them."""
    summarizers: dict[str, Snapshot]
    anchors: dict[str, Snapshot] = {}
    """A summarizer that is missing here is its own anchor."""

    def facts_of(self, document: Document) -> tuple[Fact, ...] | None:
        stored = self.derived_facts.get(document.facts_origin)
        if not isinstance(stored, str):
            return stored
        data = base64.b64decode(stored)
        content = _scrambled(data[_TAG_BYTES:], data[:_TAG_BYTES], document)
        return tuple(map(Fact.model_validate, json.loads(content)))


def _scrambled(data: bytes, tag: bytes, document: Document) -> bytes:
    """Doing it twice gives the data back."""
    stream = hashlib.shake_256(tag + document.secret.encode()).digest(len(data))
    return bytes(map(xor, data, stream))


def sealed(facts: Sequence[Fact], document: Document) -> str:
    """Derived facts quote the source, so only someone who has the source can read these.

    Spans would not do, since a chat model words the facts itself. The same facts give the same
    text, which keeps diffs small.
    """
    content = json.dumps([fact.model_dump() for fact in facts]).encode()
    tag = hmac.digest(document.secret.encode(), content, "sha256")[:_TAG_BYTES]
    return base64.b64encode(tag + _scrambled(content, tag, document)).decode()
