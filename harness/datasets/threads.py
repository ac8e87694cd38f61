"""Lists of messages, as the text of one thread in which each line names its speaker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from sumgate.harness.datasets.cells import CellError, as_list, as_text
from sumgate.harness.datasets.names import (
    DOCUMENT_NAMES,
    KNOWN_KEYS,
    THREAD_IDS,
    THREAD_NAMES,
    YARDSTICKS,
)
from sumgate.harness.datasets.rows import Row
from sumgate.harness.records.variables import name_key

_SPEAKERS = ("speakername", "speaker", "name", "author", "sender", "from", "username", "user")
_WORDS = ("content", "text", "body", "message", "utterance", "value", "parts")
_CHAT_ROLES = {"user", "assistant", "system", "tool", "customer", "agent"}
_YARDSTICK_KEYS = {name_key(n) for f in YARDSTICKS for n in (f, *DOCUMENT_NAMES[f])}
_OF_A_MESSAGE = {*_SPEAKERS, *_WORDS, *KNOWN_KEYS, "role", "speakerid", "authorid"}


def _keyed(item: Mapping[str, object]) -> dict[str, object]:
    return {name_key(str(name)): value for name, value in item.items()}


def _first(given: Mapping[str, object], names: Sequence[str]) -> object:
    return next((given[name] for name in names if given.get(name) not in (None, "")), None)


def _speaker(given: Mapping[str, object]) -> str:
    name, role = _first(given, (*_SPEAKERS, "speakerid", "authorid", "email")), given.get("role")
    if isinstance(name, Mapping):
        return _speaker({"role": role} | _keyed(name))
    label = f"Speaker {name}" if as_text(name).isdigit() else as_text(name)
    return f"{label} ({as_text(role)})" if label and role else label or as_text(role)


def _words(value: object) -> str:
    """A message's content may be a list of parts, of which some are pictures."""
    if isinstance(value, Mapping):
        return _words(_first(_keyed(value), _WORDS))
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(_words, value)))
    return as_text(value)


def is_message(item: object) -> bool:
    keys = _keyed(item).keys() if isinstance(item, Mapping) else set()
    return bool(keys & {*_SPEAKERS, "role", "speakerid", "authorid"} and keys & set(_WORDS))


def _line(item: object) -> str:
    if not isinstance(item, Mapping):
        return _words(item)
    given = _keyed(item)
    if not given.keys() & {*_WORDS, "toolcalls"}:
        raise CellError("has a message with no `content` or `text`. Give each its words under one.")
    speaker, words = _speaker(given), _words(item)
    return f"{speaker}: {words}" if speaker and words else words


def as_source(value: object) -> str:
    """A text, or a list of sentences or of messages."""
    if isinstance(value, str) and not value.lstrip().startswith("["):
        return as_text(value)
    if isinstance(value, Mapping):
        value = _first(_keyed(value), THREAD_NAMES) or value
    try:
        items = as_list(value)
    except CellError:
        items = None
    # A text may itself be JSON, and is then left alone.
    if items is None or (isinstance(value, str) and not (items and all(map(is_message, items)))):
        return as_text(value)
    return as_text("\n".join(filter(None, map(_line, items))))


def gathered(rows: list[Row], name: str) -> Iterator[Row]:
    """A row for each thread, if the rows are its messages. `name` is the file's."""
    keyed = [_keyed(row.values) for row in rows[:100]]
    thread = next((key for key in THREAD_IDS if keyed and key in keyed[0]), None)
    is_chat = all(str(each.get("role")).casefold() in _CHAT_ROLES for each in keyed)
    repeats = thread and len({str(each.get(thread)) for each in keyed}) < len(keyed)
    has_ids = any("id" in each for each in keyed) and not repeats
    are_documents = has_ids or any(_YARDSTICK_KEYS & each.keys() for each in keyed)
    if are_documents or not (repeats or is_chat) or not all(map(is_message, keyed)):
        yield from rows
        return

    def thread_of(row: Row) -> str:
        return str(_keyed(row.values).get(thread, name)) if thread else name

    for thread_id, group in groupby(sorted(rows, key=thread_of), thread_of):
        first, *rest = group
        messages = [row.values for row in (first, *rest)]
        shared = {k: v for k, v in _keyed(first.values).items() if k in ("title", "tag", "tags")}
        shared |= {
            name: value
            for name, value in first.values.items()
            if name_key(name) not in _OF_A_MESSAGE and all(m.get(name) == value for m in messages)
        }
        yield replace(first, values={"id": thread_id, "text": messages, **shared})
