"""The numbers that Word puts before clauses and list items. They are not in the text."""

import re
from collections import defaultdict
from typing import Any

from sumgate.harness.datasets.typesetting import counted

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def setting(element: Any, path: str, default: str = "") -> str:
    """The value at a path of tags, such as `pPr/numPr/numId`. A bare tag is "1"."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return default if found is None else str(found.get(f"{W}val", "1"))


class Numbering:
    def __init__(self, definitions: Any) -> None:
        self._lists = {each.get(f"{W}numId"): each for each in definitions.findall(f"{W}num")}
        self._levels = {
            (scheme.get(f"{W}abstractNumId"), int(level.get(f"{W}ilvl"))): level
            for scheme in definitions.findall(f"{W}abstractNum")
            for level in scheme.findall(f"{W}lvl")
        }
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        """Empty for a bullet. Lists of one scheme go on counting, unless one says to restart."""
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        level, counts = self._levels.get((scheme, depth)), self._counts[scheme]
        if setting(level, "numFmt", "none") in ("bullet", "none"):
            return ""
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in self._lists[list_id].findall(f"{W}lvlOverride"):
                if start := setting(override, "startOverride"):
                    counts[int(override.get(f"{W}ilvl"))] = int(start) - 1
        counts[depth] = counts.get(depth, int(setting(level, "start", "1")) - 1) + 1
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def shown(place: re.Match[str]) -> str:
            own = self._levels.get((scheme, at := int(place[1]) - 1))
            number = counts.get(at, int(setting(own, "start", "1")))
            return counted(number, _STYLES.get(setting(own, "numFmt"), "1"))

        return re.sub(r"%(\d)", shown, setting(level, "lvlText"))
