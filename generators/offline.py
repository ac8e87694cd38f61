"""Texts written from the bundled domains, with no model.

Up to 12 paragraphs of 15 sentences, every sentence was written for its topic. Longer paragraphs add
the domain's stock remarks. Longer texts return to the topics for further sites, with new facts that
name the site, and the more they do so the more they lean on those remarks.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sumgate.generators.assembly import Draft, Paragraph, assemble
from sumgate.generators.design import Design
from sumgate.generators.dice import Dice
from sumgate.generators.material import Domain, Topic, domain_names, load_domain
from sumgate.generators.slots import Values, capitalized, state_fact
from sumgate.harness.basics.errors import InputError
from sumgate.harness.records.documents import Document

MAX_PARAGRAPHS = 60
MAX_SENTENCES = 30
MAX_TEXTS = 2000
"""Of one size: fewer than the distinct one-paragraph texts of any domain."""


class _Outline(NamedTuple):
    """What a text keeps at every paragraph size."""

    domain: str
    cast: dict[str, str]
    topics: tuple[str, ...]
    facts: tuple[str, ...]


def generate_offline(design: Design) -> list[Document]:
    """The design's documents. Asking for more texts or sizes leaves the others as they were."""
    _check(design)
    outlines = {count: _outlines(design, count) for count in design.paragraphs}
    documents: list[Document] = []
    for blueprint in design.blueprints():
        outline = outlines[blueprint.paragraphs][blueprint.number - 1]
        draft = _write(outline, blueprint.sentences, Dice("prose", design.seed, *blueprint))
        documents += assemble(blueprint, draft, rotate=design.rotate)
    return documents


def _check(design: Design) -> None:
    for setting, asked, limit in [
        ("paragraphs", max(design.paragraphs), MAX_PARAGRAPHS),
        ("sentences", max(design.sentences), MAX_SENTENCES),
        ("texts", design.texts, MAX_TEXTS),
    ]:
        if asked > limit:
            raise InputError(
                f"Without a model, `{setting}` can be at most {limit}, not {asked}: the bundled "
                "material would repeat itself. Ask for fewer, or plant facts in your own documents."
            )
    for name in design.domains or ():
        load_domain(name)


def _outlines(design: Design, paragraphs: int) -> list[_Outline]:
    names = design.domains or domain_names()
    dice = Dice("facts", design.seed, paragraphs)
    distinct: dict[frozenset[str], _Outline] = {}
    while len(distinct) < design.texts:
        outline = _outline(names[len(distinct) % len(names)], paragraphs, dice)
        distinct.setdefault(frozenset(outline.facts), outline)
    return list(distinct.values())


def _outline(name: str, paragraphs: int, dice: Dice) -> _Outline:
    domain = load_domain(name)
    values = Values(dice)
    cast = {role: values.fill(template) for role, template in domain.cast.items()}
    topics: list[str] = []
    facts: list[str] = []
    while missing := paragraphs - len(topics):
        scope = values.fill(domain.scope) if paragraphs > len(domain.topics) else None
        for topic in dice.shuffled(domain.topics)[:missing]:
            topics.append(topic)
            facts.append(state_fact(dice.choice(domain.topics[topic].facts), values, scope))
    return _Outline(name, cast, tuple(topics), tuple(facts))


def _write(outline: _Outline, sentences: int, dice: Dice) -> Draft:
    domain = load_domain(outline.domain)
    surroundings = {
        topic: _surroundings(domain, domain.topics[topic], visits, sentences - 1, dice)
        for topic, visits in Counter(outline.topics).items()
    }
    paragraphs = []
    for topic, fact in zip(outline.topics, outline.facts, strict=True):
        lines = [capitalized(line.format_map(outline.cast)) for line in next(surroundings[topic])]
        dice.scatter(fact, lines)
        paragraphs.append(Paragraph(" ".join(lines), fact))
    return Draft(outline.domain, domain.title.format_map(outline.cast), tuple(paragraphs))


def _surroundings(
    domain: Domain, topic: Topic, visits: int, size: int, dice: Dice
) -> Iterator[list[str]]:
    """The sentences around the fact on each visit to a topic, none of them used twice."""
    # Details are dealt out evenly, or early paragraphs would read better than late ones.
    deck = [0, *dice.shuffled(range(1, len(topic.details)))]
    aspects = {remark: dice.shuffled(topic.aspects) for remark in domain.remarks}
    for hand in dice.shuffled(range(visits)):
        lines = [topic.details[index] for index in sorted(deck[hand::visits][:size])]
        for remark in dice.shuffled(domain.remarks)[: size - len(lines)]:
            dice.scatter(remark.replace("{aspect}", aspects[remark].pop()), lines)
        yield lines
