"""The upgrade from format 2, of release 0.3. It recorded no judge, and its facts had no grades."""

import base64
import hashlib
import json
from operator import xor
from typing import Any

from sumgate.harness.records.documents import Document

Data = dict[str, Any]
RULER: Data = {"judge": {"name": "nli"}, "name": "", "signature": "", "served": [], "purpose": ""}
"""A suite that named no judge had the offline one."""
_TAG_BYTES = 12


def _facts(old: list[Data], *, derived: bool) -> list[Data]:
    grades = {"importance": None if derived else "critical", "derived": derived}
    return [fact | grades for fact in old]


def upgrade_run(old: Data) -> Data:
    documents = {
        name: info | {"facts": _facts(info["facts"], derived=bool(info["derived_from"]))}
        for name, info in old["documents"].items()
    }
    return old | {"format": 3, "ruler": RULER, "documents": documents}


def upgrade_baseline(old: Data) -> Data:
    """Sealed facts stay as they are, since opening them takes their document."""
    derived = {
        origin: facts if isinstance(facts, str) else _facts(facts, derived=True)
        for origin, facts in old["derived_facts"].items()
    }
    return old | {"format": 3, "ruler": RULER, "derived_facts": derived}


def unsealed_facts(sealed: str, document: Document) -> list[Data]:
    data = base64.b64decode(sealed)
    tag, scrambled = data[:_TAG_BYTES], data[_TAG_BYTES:]
    stream = hashlib.shake_256(tag + document.secret.encode()).digest(len(scrambled))
    return _facts(json.loads(bytes(map(xor, scrambled, stream))), derived=True)
