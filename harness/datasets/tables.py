"""From a grid of cells to rows: finding the header under any title rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sumgate.harness.datasets.rows import Row, keeping_repeats
from sumgate.harness.records.variables import name_key

Line = tuple[int, Sequence[object]]
HEADER_WITHIN_ROWS = 30


class Header(NamedTuple):
    known_names: int
    width: int
    place: int


def width(cells: Sequence[object]) -> int:
    """The number of cells up to the last that holds something."""
    count = len(cells)
    while count and not str(cells[count - 1]).strip():
        count -= 1
    return count


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if width(line[1]))


def find_header(head: Sequence[Line], known: Collection[str]) -> Header:
    """The row with the most known names, or else the first of several cells."""
    best, widest_above = Header(0, 0, 0), 0
    for place, (_, cells) in enumerate(head):
        names = {name_key(cell) for cell in cells if isinstance(cell, str) and len(cell) < 100}
        found = Header(sum(name in known for name in names), width(cells), place)
        # A data row can hold one word such as "article", but is no wider than its header.
        could_be_header = found.width > widest_above or found.known_names > 1
        if could_be_header and _rank(found) > _rank(best):
            best = found
        widest_above = max(widest_above, found.width)
    return best


def _rank(header: Header) -> tuple[int, bool, bool]:
    return header.known_names, header.width > 1, header.width > 0


def table_rows(lines: Sequence[Line], path: Path, known: Collection[str], unit: str) -> list[Row]:
    """The rows under the header, from lines that are `filled`."""
    if not lines:
        return []
    _, header_width, place = find_header(lines[:HEADER_WITHIN_ROWS], known)
    header = lines[place][1]
    names = [str(cell).strip() for cell in header]
    rows = []
    for number, cells in lines[place + 1 :]:
        if cells == header:
            continue
        pairs = ((name, cell) for name, cell in zip(names, cells, strict=False) if name)
        row = Row(keeping_repeats(pairs), path, number, unit)
        # In a sheet, that is a note in the margin. In CSV, it is a text cut at a separator.
        if unit == "line" and width(cells) > header_width:
            raise row.error(
                f"the row has {width(cells)} cells, but the header has {header_width}. Name every "
                "column, and put double quotes around a cell that contains the separator."
            )
        rows.append(row)
    if unit == "line" and (number := _broken_at(lines[place + 1 :], header_width)):
        raise Row({}, path, number).error(
            "the row seems to go on in the next line. Put double quotes around a cell that "
            "contains a line break, or give the row all its cells."
        )
    return rows


def _broken_at(lines: Sequence[Line], columns: int) -> int:
    """A short row whose cells the next lines make up, where those do not start as rows do."""

    def shape(cells: Sequence[object]) -> tuple[bool, bool]:
        first = str(cells[0]).strip()
        return " " in first, any(map(str.isdigit, first))

    if all(len(cells) >= columns for _, cells in lines):
        return 0
    usual = {shape(cells) for _, cells in lines if len(cells) >= columns} | {shape(lines[0][1])}
    start, count = 0, 0
    for number, cells in lines:
        if start and shape(cells) not in usual:
            if (count := count + len(cells) - 1) >= columns:
                return start
        else:
            start, count = number * (len(cells) < columns), len(cells)
    return 0
