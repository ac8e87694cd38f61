"""PDF files. They mark no headings, so their bookmarks stand in."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.progress import say, some_of
from sumgate.harness.datasets.extra_files import opened
from sumgate.harness.datasets.limits import MAX_DOCUMENT_CHARACTERS, check_size
from sumgate.harness.datasets.prose import Block, Prose, outlined

_LIGATURE = re.compile("[\ufb00-\ufb06]")
# A line this close to the usual width was ended by the margin, not by its author.
_WRAPPED_SHARE = 0.75
_LONGEST_PAGE_STAMP = 25
# A cover or a few plates in a long report.
_SHARE_OF_PLATES = 0.1


def read_pdf(path: Path) -> Prose:
    with opened(path, "PDF") as data:
        from pypdf import PdfReader

        reader = PdfReader(data)
        pages, size = [], 0
        for page in reader.pages:
            pages.append(page.extract_text().strip())
            size += len(pages[-1])
            check_size(path, size, MAX_DOCUMENT_CHARACTERS, "characters or more")
        scans = [
            str(number)
            for number, (page, text) in enumerate(zip(reader.pages, pages, strict=True), 1)
            if len(text) < _LONGEST_PAGE_STAMP and page.images.keys()
        ]
        headings = dict(_bookmarks(reader.outline, level=1))
    if not size:
        raise InputError(f"{path} has no text. If it is a scan, run OCR on it first.")
    said = f"{path} has a picture and no text on page {some_of(scans, 10)}"
    if len(scans) > _SHARE_OF_PLATES * len(pages):
        raise InputError(f"{said}. If those are scans, run OCR on it first. If not, remove them.")
    if scans:
        say(f"{said}.")
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), "\n".join(pages))
    return outlined(_blocks([" ".join(line.split()) for line in text.split("\n")], headings))


def _bookmarks(outline: Sequence[Any], level: int) -> Iterator[tuple[str, int]]:
    for entry in outline:
        if isinstance(entry, list):
            yield from _bookmarks(entry, level + 1)
        else:
            yield _heading_key(str(entry.title)), level


def _heading_key(line: str) -> str:
    """A bookmark often leaves out the heading's number."""
    return "".join(line.lstrip("0123456789. ").casefold().split())


def _blocks(lines: list[str], headings: dict[str, int]) -> Iterator[Block]:
    widths = sorted(len(line) for line in lines)
    usual_width = widths[len(widths) * 9 // 10]
    paragraph: list[str] = []
    for line in lines:
        key = _heading_key(line)
        if key and key in headings:
            yield Block("".join(paragraph))
            yield Block(line, headings[key])
            paragraph = []
            continue
        paragraph.append(line if line[-2:-1].isalpha() and line.endswith("-") else f"{line} ")
        if len(line) < usual_width * _WRAPPED_SHARE:
            yield Block("".join(paragraph))
            paragraph = []
    yield Block("".join(paragraph))
