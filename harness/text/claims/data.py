"""JSON and YAML as an outline. One parser reads both, since it gives each value's place."""

from collections.abc import Callable

import regex
import yaml

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.claims.outline import Entry, Phrase
from sumgate.harness.text.sentences import Span

ReadText = Callable[[str, Span], list[Entry]]
"""Reads a value, which may itself be Markdown, given its place in the summary."""

# To YAML, "ticket #41" ends in a comment. A stand-in of the same length keeps the places.
_HASH, _STAND_IN = regex.compile(r"#(?=[^\s#])"), "\ue000"
_KEY = lazy_regex(r"[a-z]\w*")
_WORD_BREAK = lazy_regex(r"_+|(?<=\p{Ll})(?=\p{Lu}\p{Ll})")


def _compose(text: str) -> yaml.Node | None:
    try:
        node = yaml.compose(_HASH.sub(_STAND_IN, text).replace("\t", " "), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return node if isinstance(node, yaml.CollectionNode) else None


def _looks_like_data(node: yaml.Node) -> bool:
    """Many a Markdown summary is valid YAML too. Data has a program's keys, or records."""
    if isinstance(node, yaml.SequenceNode):
        return any(isinstance(n, yaml.MappingNode) and len(n.value) > 1 for n in node.value)
    return isinstance(node, yaml.MappingNode) and any(
        _KEY.fullmatch(str(key.value))
        or getattr(value, "style", None) in ("|", ">")
        or (isinstance(value, yaml.MappingNode) or _looks_like_data(value))
        for key, value in node.value
    )


def _text(node: yaml.Node) -> str:
    # JSON writes an emoji as two escapes, which YAML leaves as two halves.
    whole = str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace(_STAND_IN, "#")


def read_data(summary: str, span: Span, read_text: ReadText, *, sure: bool) -> list[Entry] | None:
    """None if it is not data. Unless a fence or a brace makes it `sure`, it must also look so."""
    root = _compose(span.of(summary))
    if root is None or not (sure or _looks_like_data(root)):
        return None
    seen: set[int] = set()

    def place(node: yaml.Node) -> Span:
        return Span(span.start + node.start_mark.index, span.start + node.end_mark.index)

    def under(key: yaml.Node, value: yaml.Node) -> Entry:
        if not isinstance(key, yaml.ScalarNode):
            return Entry(children=entries(key) + entries(value))
        name = _text(key)
        name = name if " " in name else _WORD_BREAK.sub(" ", name)
        label, found = Phrase.found(name, summary, place(key)), entries(value)
        if isinstance(value, yaml.ScalarNode) and len(found) == 1 and not found[0].label:
            return Entry(label, found[0].value, found[0].children)
        return Entry(label, None if found else label.part(0, 0), found)

    def entries(node: yaml.Node) -> list[Entry]:
        if id(node) in seen:  # an alias, which says nothing new
            return []
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            return [under(key, value) for key, value in node.value]
        if isinstance(node, yaml.SequenceNode):
            return [entry for item in node.value for entry in listed(item)]
        return [] if node.tag.endswith(":null") else read_text(_text(node), place(node))

    def listed(item: yaml.Node) -> list[Entry]:
        found = entries(item)
        is_record = isinstance(item, yaml.MappingNode) and len(found) > 1
        return [Entry(children=found)] if is_record else found

    return entries(root)
