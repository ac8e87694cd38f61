"""YAML with limits, and with the line of every key."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from sumgate.harness.basics.errors import InputError

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 40
MAX_VALUES = 200_000
# Text copied from a web page may have no-break spaces where YAML needs plain ones.
_PASTED_SPACES = re.compile(r"^[ \u00a0]+|(?<=[:,-])\u00a0+", re.MULTILINE)
_MERGE = "tag:yaml.org,2002:merge"


class _Loader(yaml.SafeLoader):
    """Reads `no`, `on`, `007`, `12:30` and dates as the text that they look like."""


_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
for _kind, _pattern in (
    ("bool", "true|True|TRUE|false|False|FALSE"),
    ("int", r"[-+]?(?:0|[1-9][0-9_]{0,30})"),
    ("float", r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?"),
):
    _Loader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_kind}", re.compile(f"(?:{_pattern})$"), None
    )


class YamlSource:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"{name} is longer than {MAX_CHARACTERS:,} characters. "
                "Move documents and prompts into files of their own."
            )
        text = _PASTED_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
        try:
            self._check_size(text)
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self.data: Any = None
            if self._root:
                self._check_keys(self._root)
                self.data = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            hint = "Check the indentation (spaces, not tabs), and quote text that holds : { or #."
            problem = f"this is not valid YAML: {error.problem}. {hint}"
            raise self.error(mark.line + 1 if mark else None, problem) from None
        except (yaml.YAMLError, ValueError, KeyError, AttributeError, IndexError):
            problem = "this is not valid YAML: it has a control character or a mistagged value."
            raise self.error(None, problem) from None

    def error(self, line: int | None, problem: str) -> InputError:
        return InputError(
            f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}"
        )

    def _check_size(self, text: str) -> None:
        """Counts what aliases would expand to, without expanding them."""
        sizes: dict[str | None, tuple[int, int]] = {}
        opened: list[tuple[str | None, int]] = []
        depths, total = [0], 0
        for event in yaml.parse(text, _Loader):
            line = event.start_mark.line + 1 if event.start_mark else None
            size, depth = 0, 0
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in sizes:
                    raise self.error(
                        line, f"*{event.anchor} names nothing that is complete above it."
                    )
                size, depth = sizes[event.anchor]
            elif isinstance(event, yaml.ScalarEvent):
                size, depth = sizes[event.anchor] = (1 + len(event.value) // 100, 0)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, total))
                depths.append(0)
                size = 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = opened.pop()
                depth = depths.pop() + 1
                sizes[anchor] = (total - start, depth)
            total += size
            depths[-1] = max(depths[-1], depth)
            if len(opened) + depth > MAX_DEPTH:
                raise self.error(line, f"it nests deeper than {MAX_DEPTH} levels. Flatten it.")
            if total > MAX_VALUES:
                raise self.error(
                    line, f"it expands to over {MAX_VALUES:,} values. Use fewer aliases."
                )

    def _check_keys(self, node: yaml.Node) -> None:
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check_keys(item)
        elif isinstance(node, yaml.MappingNode):
            seen: dict[str, int] = {}
            for key, value in node.value:
                line = key.start_mark.line + 1
                if not isinstance(key, yaml.ScalarNode):
                    raise self.error(line, "put text that starts with {{ in quotation marks.")
                if key.tag != _MERGE:
                    key.tag = "tag:yaml.org,2002:str"
                    if key.value in seen:
                        first = seen[key.value]
                        raise self.error(line, f"`{key.value}` is also on line {first}. Keep one.")
                    seen[key.value] = line
                self._check_keys(value)

    def line_of(self, place: Sequence[str | int]) -> int | None:
        """The line of the deepest part of `place` that the file has."""
        node, line = self._root, None
        for part in place:
            children = []
            if isinstance(node, yaml.MappingNode):
                children = [(key, value) for key, value in node.value if key.value == part]
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                children = [(item, item) for item in node.value[part : part + 1]]
            if children:
                line, node = children[-1][0].start_mark.line + 1, children[-1][1]
        return line
