"""Word documents, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from sumgate.harness.datasets.extra_files import opened
from sumgate.harness.datasets.limits import MAX_MARKUP_BYTES, check_archive, check_size
from sumgate.harness.datasets.prose import CELL_SEPARATOR, Block, Prose, outlined

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_MAX_STYLE_ANCESTORS = 10


def read_docx(path: Path) -> Prose:
    with opened(path, "DOCX") as data:
        import docx

        with ZipFile(data) as archive:
            check_archive(path, archive)
            markup = (part for part in archive.infolist() if part.filename.endswith(".xml"))
            check_size(path, sum(p.file_size for p in markup), MAX_MARKUP_BYTES, "bytes of markup")
        document = docx.Document(data)
        levels = {style.style_id: _heading_level(style) for style in document.styles}
        return outlined(_blocks(document.element.body, levels))


def _heading_level(style: Any) -> int | None:
    for _ in range(_MAX_STYLE_ANCESTORS):
        if found := _HEADING_STYLE.fullmatch(getattr(style, "name", None) or ""):
            return int(found[1] or 0)
        style = getattr(style, "base_style", None)
    return None


def _blocks(parent: Any, levels: Mapping[str, int | None]) -> Iterator[Block]:
    """python-docx's own `paragraphs` leaves out tables, content controls and inserted text."""
    for child in parent:
        if child.tag == f"{_W}p":
            yield Block("".join(_run_texts(child)), levels.get(child.style))
        elif child.tag == f"{_W}tr":
            cells = (" ".join(block.text for block in _blocks(cell, {})).strip() for cell in child)
            yield Block(CELL_SEPARATOR.join(filter(None, cells)))
        else:
            yield from _blocks(child, levels)


def _run_texts(parent: Any) -> Iterator[str]:
    for child in parent:
        if child.tag == f"{_W}r":
            yield child.text
        elif child.tag not in (f"{_W}del", f"{_W}moveFrom"):
            yield from _run_texts(child)
