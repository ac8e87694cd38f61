"""CSV in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from sumgate.reports.printable import printable

# Text that already starts with apostrophes gets one more, so that taking one off always undoes it.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")


@lru_cache(maxsize=256)
def _as_text(cell: str) -> str:
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_text(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers and None is blank. Text that could be a formula gets an apostrophe."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (header, *rows)
    )
    return file.getvalue()
