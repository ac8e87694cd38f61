"""Documents and summaries, read from files as people have them."""

from sumgate.harness.datasets.documents import DocumentFiles
from sumgate.harness.datasets.formats import read_rows
from sumgate.harness.datasets.rows import Row
from sumgate.harness.datasets.summaries import read_recorded, read_summarized, summarized_from

__all__ = [
    "DocumentFiles",
    "Row",
    "read_recorded",
    "read_rows",
    "read_summarized",
    "summarized_from",
]
