"""Who will do what by when, however an action item is laid out."""

from typing import NamedTuple

import regex

from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.text.claims import vocabulary
from sumgate.harness.text.claims.grammar import (
    asserts,
    capitalised,
    decapitalised,
    is_names,
    is_task,
    label_words,
)
from sumgate.harness.text.dates import find_dates, find_moments
from sumgate.harness.text.words import count_words

_SEPARATOR = lazy_regex(
    r"\s+(?:[-–|→]|->)\s+|\s*—\s*|[,;.]?\s+(?=(?i:owner|assignee|due|deadline|eta):)"
)
_TRAILER = lazy_regex(r"\s*[(\[]([^()\[\]]{1,80})[)\]]\.?$")
_OWNER_LABEL = lazy_regex(r"(?:owner|assignee|assigned to|responsible|who):?\s+", regex.I)
_DUE_LABEL = lazy_regex(r"(?:due(?: date| by| on)?|deadline|eta|when):?\s+", regex.IGNORECASE)
_TIME = lazy_regex(
    r"""\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|mon|tue|wed|thu|fri|tomorrow|tonight
             |asap|eo[dwm]|(?:hour|day|week|month)s?)\b | \d/\d""",
    regex.IGNORECASE | regex.VERBOSE,
)
_NEEDS_NO_BY = lazy_regex(
    r"(?:by|before|after|on|in|at|within|until|when|once|if|as|asap|next|this|today|tomorrow"
    r"|tonight|daily|weekly|ongoing|immediately|every)\b",
    regex.IGNORECASE,
)
_TO = lazy_regex(r"(?<owner>[^,:;]{1,40}?) to (?<task>.+)")
_LONGEST_DUE_WORDS = 6


class Commitment(NamedTuple):
    owner: str = ""
    task: str = ""
    due: str = ""

    def sentence(self) -> str:
        owner = capitalised(self.owner.replace("@", ""))
        task = regex.sub(r"^(?:will|to) ", "", self.task.rstrip(". "), flags=regex.IGNORECASE)
        due = self.due.rstrip(". ")
        if due:
            due = f" {due[0].lower()}{due[1:]}" if _NEEDS_NO_BY.match(due) else f" by {due}"
        if not owner:
            return f"{capitalised(task)}{due}."
        if is_task(task) or task != self.task.rstrip(". "):
            return f"{owner} will {task[:1].lower()}{task[1:]}{due}."
        if regex.match(r"\w+(?:ed|ing|s)\b", task) and not asserts(task):
            link = " is" if task.partition(" ")[0].endswith("ing") else ""
            if link or not task.partition(" ")[0].endswith("s"):
                return f"{owner}{link} {decapitalised(task)}{due}."
        if asserts(task):
            return f"{task}{due}." if owner in task else f"{owner}: {task}{due}."
        return f"{owner} will take care of {decapitalised(task)}{due}."


def role_of(label: str) -> str | None:
    """The part of a commitment that a key or a column holds."""
    found = set(label_words(label))
    if found & vocabulary.DUE_WORDS:
        return "due"
    if found & (vocabulary.OWNER_WORDS - {"by"}):
        return "owner"
    return "task" if found and found <= vocabulary.TASK_WORDS | {"next", "required"} else None


def _is_due(text: str) -> bool:
    if count_words(text) > _LONGEST_DUE_WORDS:
        return False
    return bool(_TIME.search(text)) or any(find_dates(f"by {text}")) or any(find_moments(text))


def _parts(text: str) -> list[str]:
    if trailer := _TRAILER.search(text):
        inside = regex.split(r"[,;]\s+(?!\d{4})|\s[-–—|]\s", trailer[1])
        bare = [_OWNER_LABEL.sub("", part) for part in inside]
        if all(_is_due(part) or is_names(part) for part in bare):
            return [*_SEPARATOR.split(text[: trailer.start()]), *inside]
    *first, last = _SEPARATOR.split(text.rstrip("."))
    name, _, due = last.partition(", ")
    return [*first, name, due] if first and is_names(name) and _is_due(due) else [*first, last]


def read_commitment(text: str, owner: str = "", *, expected: bool) -> Commitment | None:
    """From `Ann - send it - May 2`, `Send it (Ann, due May 2)` and `Ann to send it`.

    Unless a heading makes one `expected`, the layout must leave no doubt.
    """
    tasks, due, parts = list[str](), "", _parts(text)
    for at, part in enumerate(parts):
        labelled = _OWNER_LABEL.match(part)
        if (
            at
            and not due
            and (_DUE_LABEL.match(part) or (_is_due(part) and tasks and not is_task(part)))
        ):
            due = _DUE_LABEL.sub("", part, count=1)
        elif labelled and not owner:
            owner, expected = part[labelled.end() :], True
        elif (
            not owner and len(parts) > 1 and is_names(part) and not (" " in part and is_task(part))
        ):
            owner = part
        elif part.lower() not in vocabulary.NOTHING:
            tasks.append(part)
    task = ", ".join(tasks)
    to = _TO.fullmatch(task) if expected and not owner else None
    if to and is_names(to["owner"]) and not is_task(to["owner"]) and is_task(to["task"]):
        owner, task = to["owner"], to["task"]
    is_plain = bool(owner) and (task.lower().startswith("will ") or (bool(due) and is_task(task)))
    if task and (is_plain or (expected and (owner or due))):
        return Commitment(owner, task, due)
    return None
