"""What a page shows by layout, put into plain text: cells, raised digits and list numbers."""

import re
from collections.abc import Iterable

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10,
    "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
_HIGHEST_IN_LETTERS = 3999
MOST_COLUMNS_SPANNED = 100


def table_row(cells: Iterable[str]) -> str:
    """An empty cell keeps its place, so that the next stays under its heading."""
    texts = [" ".join(cell.split()) for cell in cells]
    return " | ".join(texts).strip() if any(texts) else ""


def raised(text: str) -> str:
    """10⁶ must not read as 106. Letters, as in 21st, stay as they are."""
    return text.translate(_RAISED) if re.search(r"\d", text) else text


def counted(number: int, style: str) -> str:
    """In the style of `1`, `a`, `A`, `i` or `I`."""
    if style.lower() not in ("a", "i") or not 0 < number <= _HIGHEST_IN_LETTERS:
        return str(number)
    if style.lower() == "a":
        return chr(ord(style) + (number - 1) % 26) * ((number + 25) // 26)
    letters = ""
    for numeral, value in _ROMAN.items():
        times, number = divmod(number, value)
        letters += numeral * times
    return letters.upper() if style == "I" else letters
