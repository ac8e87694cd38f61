"""Which summarizers a study compares with which, from their models and methods."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

LARGEST_PANEL = 6
Settings = Mapping[str, Mapping[str, Any]]


class Panel(NamedTuple):
    """Summarizers that share a figure and a model of retrieval."""

    model: str | None
    """The model that they all use, if there is one."""
    names: tuple[str, ...]


class Rivals(NamedTuple):
    """Stuff and Map on one model."""

    stuff: str
    map: str


@dataclass(frozen=True)
class Layout:
    panels: tuple[Panel, ...]
    rivals: tuple[Rivals, ...]
    crossed: dict[str, tuple[str, str]]
    """The model and method of the summarizers that cross the two completely."""
    one_way: tuple[str, ...]
    """The summarizers whose scores are compared as the levels of one factor."""


def lay_out(settings: Settings) -> Layout:
    users: dict[str, list[str]] = defaultdict(list)
    for name, own in settings.items():
        if isinstance(model := own.get("model"), Mapping) and "name" in model:
            users[str(model["name"])].append(name)
    shared = {model: names for model, names in users.items() if len(names) > 1}
    grouped = {name for names in shared.values() for name in names}
    groups = [*shared.items(), (None, [name for name in settings if name not in grouped])]

    crossed = _crossed(shared, settings)
    others = [name for name in settings if name not in crossed]
    # The paper sets a large model, with Stuff alone, against the small ones with Map.
    mapped = [name for name, (_, method) in crossed.items() if method == "map"]
    return Layout(
        panels=tuple(
            Panel(model, tuple(names[start : start + LARGEST_PANEL]))
            for model, names in groups
            for start in range(0, len(names), LARGEST_PANEL)
        ),
        rivals=tuple(pair for names in shared.values() for pair in _rivals(names, settings)),
        crossed=crossed,
        one_way=(*(mapped or crossed), *others) if others else (),
    )


def _crossed(shared: dict[str, list[str]], settings: Settings) -> dict[str, tuple[str, str]]:
    designs: dict[frozenset[str], dict[str, tuple[str, str]]] = defaultdict(dict)
    for model, names in shared.items():
        cells = {name: (model, str(settings[name].get("kind"))) for name in names}
        methods = frozenset(method for _, method in cells.values())
        if len(methods) == len(names):
            designs[methods] |= cells
    several_models = [cells for methods, cells in designs.items() if len(cells) > len(methods)]
    return max(several_models, key=len, default={})


def _rivals(names: list[str], settings: Settings) -> list[Rivals]:
    """Among several Map summarizers, each Stuff meets the one that is set up most like it."""
    maps = [name for name in names if settings[name].get("kind") == "map"]

    def closest(stuff: Mapping[str, Any]) -> str:
        return max(maps, key=lambda m: sum(settings[m].get(key) == stuff[key] for key in stuff))

    stuffs = [name for name in names if maps and settings[name].get("kind") == "stuff"]
    return [Rivals(name, closest(settings[name])) for name in stuffs]
