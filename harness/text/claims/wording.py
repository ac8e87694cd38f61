"""Words each part of an outline so that it stands alone."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sumgate.harness.text.claims import vocabulary
from sumgate.harness.text.claims.clauses import clause_spans
from sumgate.harness.text.claims.commitments import Commitment, read_commitment, role_of
from sumgate.harness.text.claims.framing import is_preamble, reporting_length
from sumgate.harness.text.claims.grammar import (
    asserts,
    capitalised,
    decapitalised,
    is_layout,
    is_names,
    is_task,
    label_words,
)
from sumgate.harness.text.claims.outline import Entry, Phrase, covering
from sumgate.harness.text.sentences import Span, ends_sentence, sentence_spans
from sumgate.harness.text.turns import in_third_person
from sumgate.harness.text.typography import one_line
from sumgate.harness.text.words import count_words, is_blank, tokens

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_LEADS_ON = vocabulary.PREPOSITIONS | vocabulary.AUXILIARIES | {"that", "include", "includes"}
_LONGEST_FRAGMENT_WORDS = 8


class Claim(NamedTuple):
    """One thing that a summary asserts."""

    words: str
    span: Span
    label: str = ""
    """The heading, key or column without which the words would mean something else."""
    topic: str = ""
    """A heading or key above words that are a sentence by themselves."""
    heading: str = ""
    """The nearest heading or key of the layout, such as "Next steps"."""

    @property
    def text(self) -> str:
        return f"{capitalised(self.label)}: {self.words}" if self.label else self.words

    def among(self, names: Collection[str]) -> "Claim":
        """With its topic as its label, if that is one of a source's names, in lower case."""
        last = self.topic.rpartition(", ")[2]
        found = set(tokens(last)) - vocabulary.LAYOUT_WORDS
        named = {word for word in found if word in names}
        # "Norvik shop" is a name, and "Changes to Norvik's opening hours" a subject.
        is_name = named and len(found - named) <= 1 and named.isdisjoint(tokens(self.text))
        return self._replace(label=last) if is_name and not self.label else self


class _Scope(NamedTuple):
    """What the labels above an entry say of it."""

    topic: str = ""
    """The labels that say something about the source, such as "Norvik shop"."""
    nearest: str = ""
    kind: str = ""
    owner: str = ""
    lead: str = ""
    """The start of a sentence that each item completes."""

    def under(self, label: str) -> "_Scope":
        found = set(label_words(label))
        if not found or is_preamble(label):
            return self
        if found & vocabulary.DECISION_WORDS and is_layout(label):
            return _Scope(self.topic, label, "decision")
        if found & vocabulary.ACTION_WORDS and is_layout(label):
            is_past = bool(found & {"taken", "tried"})
            return _Scope(self.topic, label, "" if is_past else "action")
        if label.rpartition(" ")[2].lower() in _LEADS_ON and not is_layout(label):
            return self._replace(lead=label)
        if is_layout(label):
            return self._replace(nearest=label, lead="")
        if self.kind == "action" and is_names(label):
            return self._replace(owner=label)
        # Two labels place a claim, and more only blur it.
        above = "" if asserts(label) or asserts(self.topic) else self.topic.rpartition(", ")[2]
        return _Scope(f"{above}, {label}" if above else label, label, self.kind)


def _text(phrase: Phrase | None) -> str:
    return one_line(phrase.text) if phrase else ""


def _stopped(text: str) -> str:
    return text if ends_sentence(text) else text.rstrip(",;: ") + "."


def _is_nothing(text: str) -> bool:
    bare = text.lower().rstrip(".")
    is_item_number = text.endswith(")") and text[:-1].isdigit()
    return is_blank(text) or is_item_number or bare in vocabulary.NOTHING or bare == "not specified"


def _is_sentence(text: str) -> bool:
    return asserts(text) or count_words(text) > _LONGEST_FRAGMENT_WORDS


def _says_nothing(label: str) -> bool:
    return is_layout(label) and all(
        word in vocabulary.EMPTY_LABEL_WORDS or word.isdigit() for word in label_words(label)
    )


def _label(scope: _Scope) -> str:
    """For a fragment, which needs even a label such as "Status"."""
    if _says_nothing(scope.nearest) or scope.topic.endswith(scope.nearest):
        return scope.topic
    return f"{scope.topic}, {scope.nearest}" if scope.topic else scope.nearest


def _worded(phrase: Phrase, scope: _Scope) -> Iterator[Claim]:
    text, span = _text(phrase), phrase.span
    owner = scope.owner or (scope.nearest if is_names(scope.nearest) else "")
    if owner and '"' not in text:  # a turn of a dialogue, copied with its speaker
        text = in_third_person(text, owner)
    truth = _TRUTH.get(text.lower().rstrip("."))
    if _is_nothing(text):
        if text.lower().rstrip(".") == "none" and not is_layout(scope.nearest):
            yield Claim(f"No {scope.nearest.lower()}.", span)
    elif scope.lead:
        yield Claim(_stopped(f"{scope.lead} {decapitalised(text)}"), span, topic=scope.topic)
    elif truth is not None and scope.nearest:
        state = scope.nearest.lower().removeprefix("is ")
        above = scope.topic.removesuffix(scope.nearest).rstrip(", ")
        yield Claim(capitalised(f"{'' if truth else 'not '}{state}."), span, above)
    elif found := read_commitment(text, owner, expected=scope.kind == "action"):
        yield Claim(found.sentence(), span, topic="" if owner else scope.topic)
    elif scope.kind == "decision" and is_task(text):
        yield Claim(_stopped(f"It was decided to {decapitalised(text)}"), span, topic=scope.topic)
    elif _is_sentence(text) or not _label(scope):
        yield Claim(_stopped(capitalised(text)), span, topic=scope.topic)
    else:
        yield Claim(_stopped(text), span, _label(scope))


def _prose(phrase: Phrase, scope: _Scope) -> Iterator[Claim]:
    for span in sentence_spans(phrase.text):
        sentence = phrase.part(*span)
        sentence = sentence.part(reporting_length(sentence.text))
        for clause in clause_spans(sentence.text):
            yield from _worded(sentence.part(*clause), scope)
        scope = scope._replace(lead="")


def _commitment(entry: Entry, scope: _Scope) -> Iterator[Claim]:
    """Nothing, unless the entry's fields say who will do what, or what is due when."""
    roles: dict[str, Phrase] = {"task": entry.value} if entry.value else {}
    rest = []
    for field in entry.children:
        name = _text(field.label)
        role = "owner" if scope.kind == "action" and name.lower() == "name" else role_of(name)
        if role and role not in roles and field.value and not field.children:
            roles[role] = field.value
        elif role_of(name) or _text(field.value).lower() not in vocabulary.NOT_BEGUN:
            rest.append(field)
    if entry.label and "owner" in roles and is_task(entry.label.text):
        roles.setdefault("task", entry.label)
    parts = {role: text for role, found in roles.items() if not _is_nothing(text := _text(found))}
    if "task" in parts and ("owner" in roles or (scope.kind == "action" and "due" in roles)):
        sentence = Commitment(**({"owner": scope.owner} | parts)).sentence()
        yield Claim(sentence, covering(*roles.values()), topic=scope.topic)
        for field in rest:
            yield from _claims(field, _Scope(parts["task"].rstrip(".")))


def _row(fields: list[Entry], scope: _Scope) -> Iterator[Claim]:
    """One claim of a row's short cells, which mean little apart. A sentence stands by itself."""
    short = {
        at: (_text(field.label), value)
        for at, field in enumerate(fields)
        if field.value
        and not (field.children or _is_nothing(value := _text(field.value).rstrip(".")))
        and count_words(value) <= _LONGEST_FRAGMENT_WORDS
    }
    if 0 in short:
        (head, subject), *cells = short.values()
        span = covering(*(fields[at].value for at in short))
        if asserts(subject):
            yield Claim(_stopped(capitalised(subject)), covering(fields[0].value))
        is_named = is_layout(head) or head.lower() == "name" or asserts(subject)
        scope = scope.under(subject if is_named else f"{head} {subject}")
        words = ", ".join(v if _says_nothing(k) else f"{k.lower()} {v}" for k, v in cells)
        if len(cells) == 1 and words == cells[0][1]:
            yield from _worded(Phrase(words, span), scope)
        elif cells:
            yield Claim(_stopped(words), span, _label(scope))
        elif not asserts(subject) and all(_is_nothing(_text(f.value)) for f in fields[1:]):
            yield Claim(_stopped(capitalised(subject)), span, "" if is_named else head)
    for at, field in enumerate(fields):
        if 0 not in short or at not in short:
            yield from _claims(field, scope)


def _is_claim(entry: Entry, inner: _Scope) -> bool:
    """Whether its label is one: it asserts something, or nothing follows that would carry it."""
    label = _text(entry.label)
    if is_preamble(label) or is_layout(label) or label.endswith("?"):
        return False
    if entry.value:
        return asserts(label) and _is_sentence(_text(entry.value)) and not inner.lead
    return not entry.children or (asserts(label) and not inner.lead)


def _claims(entry: Entry, scope: _Scope) -> Iterator[Claim]:
    label = "" if entry.is_title else _text(entry.label)
    heading = capitalised(label) if is_layout(label) else ""
    return (c._replace(heading=c.heading or heading) for c in _unheaded(entry, scope))


def _unheaded(entry: Entry, scope: _Scope) -> Iterator[Claim]:
    # A short item with items under it is their heading, unless it is their task.
    text = _text(entry.value)
    if entry.children and text and not (entry.label or _is_sentence(text) or is_task(text)):
        entry = Entry(entry.value, children=entry.children)
    inner = scope if entry.is_title else scope.under(_text(entry.label))
    if found := list(_commitment(entry, inner)):
        yield from found
        return
    if not (entry.label or entry.value):
        yield from _row(entry.children, scope)
        return
    if entry.label and _is_claim(entry, inner):
        yield from _prose(entry.label, _Scope(scope.topic))
    if entry.value:
        yield from _prose(entry.value, inner)
    title = _text(entry.label) if entry.is_title else ""
    for child in entry.children:
        yield from (c._replace(topic=c.topic or title) for c in _claims(child, inner))


def claims_of(outline: list[Entry]) -> Iterator[Claim]:
    for entry in outline:
        yield from _claims(entry, _Scope())
