"""Generated facts, inserted at chosen depths of the user's own documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

from sumgate.generators.dice import Dice
from sumgate.generators.material import domain_names, load_domain
from sumgate.generators.slots import Values, state_fact
from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.text.sentences import Span, sentence_spans

MAX_DEPTHS = 60
_FINISHED = lazy_regex(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*$")


class _Gap(NamedTuple):
    """A place that can take a sentence, and the white space to put on each side of it."""

    region: int
    offset: int
    before: str
    after: str


class _Planted(NamedTuple):
    gap: _Gap
    fact: str


def plant(documents: Iterable[Document], depths: Sequence[float], seed: int = 0) -> list[Document]:
    """Copies with a new fact at the sentence boundary nearest each depth, from 0 to 1.

    Between paragraphs, the fact is a paragraph of its own. A copy's facts are the planted ones
    alone, in reading order, and a position is the share of the text before the fact's midpoint.
    """
    if not 1 <= len(depths) <= MAX_DEPTHS:
        raise InputError(f"Planting takes 1 to {MAX_DEPTHS} depths, not {len(depths)}.")
    if outside := [depth for depth in depths if not 0 <= depth <= 1]:
        raise InputError(
            f"A depth runs from 0 (the start) to 1 (the end), so {outside[0]} is not one. "
            "For the middle, write 0.5."
        )
    return [_plant(document, sorted(depths), seed) for document in documents]


def _plant(document: Document, depths: list[float], seed: int) -> Document:
    text = document.text
    regions = _section_spans(document) or [Span(0, len(text))]
    gaps = [gap for index, region in enumerate(regions) for gap in _gaps(text, index, region)]
    if not gaps:
        raise InputError(f"Document {document.id!r} has no text to plant facts in. Leave it out.")
    facts = _facts(len(depths), Dice("planting", seed, document.id), avoid=text)
    planted = [
        _Planted(min(gaps, key=lambda gap: abs(gap.offset - depth * len(text))), fact)
        for depth, fact in zip(depths, facts, strict=True)
    ]
    grown = _with_facts(text, 0, planted)
    sections = tuple(
        section.model_copy(
            update={
                "text": _with_facts(
                    section.text,
                    regions[index].start - _indent(section.text),
                    [each for each in planted if each.gap.region == index],
                )
            }
        )
        for index, section in enumerate(document.sections)
    )
    return document.model_copy(
        update={
            "text": grown,
            "sections": sections,
            "facts": tuple(
                Fact(text=fact, position=(grown.index(fact) + len(fact) / 2) / len(grown))
                for fact in facts
            ),
            "tags": tuple(dict.fromkeys([*document.tags, "planted"])),
        }
    )


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _section_spans(document: Document) -> list[Span]:
    spans: list[Span] = []
    for number, section in enumerate(document.sections, 1):
        body = section.text.strip()
        start = document.text.find(body, spans[-1].end if spans else 0)
        if start < 0:
            raise InputError(
                f"Section {number} of document {document.id!r} is not in its `text`, word for word "
                "and in order, so a fact cannot go in both. Make them agree, or drop `sections`."
            )
        spans.append(Span(start, start + len(body)))
    return spans


def _gaps(text: str, index: int, region: Span) -> Iterator[_Gap]:
    body = region.of(text)
    sentences = sentence_spans(body)
    if not sentences:
        return
    yield _Gap(index, region.start + sentences[0].start, "", "\n\n")
    for last, following in pairwise(sentences):
        space = body[last.end : following.start]
        # A fact would run on from a heading or list item that has no full stop.
        runs_on = space.count("\n") < 2 and not _FINISHED.search(last.of(body))
        yield _Gap(index, region.start + last.end, "\n\n" if runs_on else space or " ", "")
    yield _Gap(index, region.start + sentences[-1].end, "\n\n", "")


def _with_facts(text: str, start: int, planted: list[_Planted]) -> str:
    """Insert facts into a text that begins at `start` in the document."""
    for gap, fact in reversed(planted):
        cut = gap.offset - start
        text = text[:cut] + gap.before + fact + gap.after + text[cut:]
    return text


def _facts(count: int, dice: Dice, avoid: str) -> list[str]:
    """Facts on unrelated topics. Each names its own site, so it cannot contradict the document."""
    values = Values(dice, avoid)
    domains = [load_domain(name) for name in dice.shuffled(domain_names())]
    decks = cycle([(domain, dice.shuffled(domain.topics.values())) for domain in domains])
    facts: list[str] = []
    while len(facts) < count:
        domain, topics = next(decks)
        facts.append(state_fact(dice.choice(topics.pop().facts), values, values.fill(domain.scope)))
    return facts
