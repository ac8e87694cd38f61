"""Keeps a spreadsheet from running users' text as a formula."""

import re

# Text that already starts with apostrophes gets one more, so that taking one off always undoes it.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
