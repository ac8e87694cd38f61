"""HTML pages: the text that a reader sees, without the site around it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sumgate.harness.basics.extras import require_extra
from sumgate.harness.basics.files import read_text
from sumgate.harness.datasets.limits import MAX_MARKUP_BYTES, check_size
from sumgate.harness.datasets.prose import CELL_SEPARATOR, Block, Prose, outlined

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_UNSEEN = {"script", "style", "noscript", "template", "svg", "iframe", "nav", "select", "button"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "pre", "hr", "blockquote", "address", "caption"),
    *("figcaption", "summary", "ul", "ol", "dl", "table", "section", "article", "aside"),
    *("header", "footer", "main", "figure", "details", "form", "center", *_HEADINGS),
}
_SPACES = re.compile(r"[ \t\n\f]+")
_NEXT_CELL = "\0"


def read_html(path: Path) -> Prose:
    require_extra("files", f"Reading {path}")
    from selectolax.lexbor import LexborHTMLParser

    markup = read_text(path)
    check_size(path, path.stat().st_size, MAX_MARKUP_BYTES, "bytes of markup")
    page = LexborHTMLParser(markup)
    root = page.css_first("main:not([hidden])") or page.body
    prose = outlined(_blocks(root) if root else ())
    title = page.css_first("head > title")
    return prose._replace(title=prose.title or (title and " ".join(title.text().split())) or None)


def _blocks(root: "LexborNode") -> Iterator[Block]:
    # A stack, since a page with unclosed tags nests deeper than Python recurses. None ends a block.
    pending: list[LexborNode | None] = [None, root]
    open_tags: list[str] = [""]
    pieces: list[str] = []
    while pending:
        node = pending.pop()
        tag = (node.tag or "") if node else ""
        if node is None or tag in _BLOCKS:
            yield _block("".join(pieces), open_tags[-1])
            pieces = []
        if node is None:
            open_tags.pop()
        elif tag == "-text":
            text = node.text_content or ""
            pieces.append(text if open_tags[-1] == "pre" else _SPACES.sub(" ", text))
        elif tag == "br":
            pieces.append("\n")
        elif node.is_element_node and tag not in _UNSEEN and "hidden" not in node.attributes:
            if tag in ("td", "th"):
                pieces.append(_NEXT_CELL)
            if tag in _BLOCKS:
                inherited = open_tags[-1] == "pre" or open_tags[-1] in _HEADINGS
                open_tags.append(open_tags[-1] if inherited else tag)
                pending.append(None)
            pending.extend(reversed(list(node.iter(include_text=True))))


def _block(text: str, tag: str) -> Block:
    if tag != "pre":
        text = "\n".join(_SPACES.sub(" ", line).strip() for line in text.split("\n"))
    cells = (cell.strip() for cell in text.split(_NEXT_CELL))
    return Block(CELL_SEPARATOR.join(filter(None, cells)), _HEADINGS.get(tag))
