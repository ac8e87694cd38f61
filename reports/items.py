"""The items that went wrong in a document, in the words that every report uses."""

from collections.abc import Mapping, Sequence

from sumgate.harness.basics.progress import plural
from sumgate.harness.records.changes import ItemChange
from sumgate.harness.records.scores import ScoreInfo


def counted(count: int, info: ScoreInfo) -> str:
    return plural(count, info.item, plural_of(info.item))


def plural_of(noun: str) -> str:
    return {"criterion": "criteria", "entity": "entities"}.get(noun, f"{noun}s")


def fault_word(change: ItemChange, info: ScoreInfo) -> str:
    return "lost" if info.expected and change.state == "lost" else info.fault


def harms(
    changes: Sequence[ItemChange], scores: Mapping[str, ScoreInfo], first: Sequence[str]
) -> list[ItemChange]:
    """Those of the `first` scores lead. Within a score, the required and the new do."""
    found = (each for each in changes if each.is_harm or not scores[each.score].expected)
    return sorted(found, key=lambda each: each.score not in first)


def item_line(change: ItemChange, info: ScoreInfo, text: str, brackets: str) -> str:
    item = change.item
    stage = f" {brackets[0]}{item.lost_at}{brackets[1]}" if item.lost_at else ""
    return f"{fault_word(change, info)}{', required' * item.required}: {text}{stage}"
