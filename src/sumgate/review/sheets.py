"""A filled-in review.csv, brought in as labels."""

from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets.labels import read_sheet
from sumgate.harness.records.derived import FACTS
from sumgate.harness.records.labels import Label, summary_hash
from sumgate.harness.records.scores import item_id
from sumgate.harness.suites.loaded import LoadedSuite


def import_sheet(suite: LoadedSuite, path: Path) -> int:
    """How many labels it added."""
    read = suite.with_files_read()
    documents, labels = {each.id: each for each in read.known_documents}, []
    for row in read_sheet(path):
        if row.faithful is not None:
            raise InputError(
                f"{path} labels whole summaries. A review.csv has `fact` and `present`."
            )
        document = documents.get(row.document.id)
        if document is None and len(documents) == len(read.sources):
            raise InputError(
                f"{row.where}: the suite has no document of that `doc_id`. Correct it."
            )
        for fact, present in zip(row.document.facts, row.present, strict=True):
            is_derived = document is not None and all(f.text != fact.text for f in document.facts)
            labels.append(
                Label(
                    document=row.document.id,
                    score=FACTS,
                    summary=summary_hash(row.summary),
                    statement=summary_hash(fact.text) if is_derived else fact.text,
                    supported=present,
                    item=item_id(fact.text) if is_derived else "",
                )
            )
    suite.labels.change(labels)
    return len(labels)
