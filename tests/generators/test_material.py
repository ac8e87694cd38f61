"""What every file in generators/domains must keep to."""

import re
from collections import Counter

import pytest

from sumgate.generators.dice import Dice
from sumgate.generators.material import domain_names, load_domain, read_yaml
from sumgate.generators.offline import MAX_PARAGRAPHS, MAX_SENTENCES
from sumgate.generators.slots import Values
from sumgate.harness.text.sentences import split_sentences

FIGURE = re.compile(
    r"[\d$%]|\b(two|three|four|five|six|seven|eight|nine|ten|dozen|hundred|thousand|percent)\b"
)


@pytest.fixture(params=domain_names())
def domain(request):
    return load_domain(request.param)


def minor_sentences(domain):
    return [
        sentence
        for topic in domain.topics.values()
        for sentence in (
            *topic.details,
            *(r.replace("{aspect}", aspect) for r in domain.remarks for aspect in topic.aspects),
        )
    ]


def test_there_are_at_least_six_domains():
    assert len(domain_names()) >= 6


def test_the_grid_needs_no_stock_remarks(domain):
    assert len(domain.topics) >= 12
    assert min(len(topic.details) for topic in domain.topics.values()) >= 14


def test_there_is_enough_for_the_largest_text(domain):
    assert len(domain.remarks) >= MAX_SENTENCES - 1
    aspects = min(len(topic.aspects) for topic in domain.topics.values())
    assert aspects * len(domain.topics) >= MAX_PARAGRAPHS


def test_no_minor_sentence_repeats_or_holds_a_figure(domain):
    sentences = minor_sentences(domain)
    assert [sentence for sentence, count in Counter(sentences).items() if count > 1] == []
    assert [sentence for sentence in sentences if FIGURE.search(sentence.lower())] == []


def test_no_minor_sentence_leans_on_one_that_may_be_left_out(domain):
    leaning = re.compile(r"(It|Its|They|Their|She|He|That|Those|These|Such)\b")
    assert [sentence for sentence in minor_sentences(domain) if leaning.match(sentence)] == []


def test_every_fact_has_a_drawn_value(domain):
    for topic in domain.topics.values():
        for fact in topic.facts:
            assert re.search(r"\{(number:|date:|person|firm|town)", fact), fact


def test_every_sentence_is_short_and_splits_from_the_next(domain):
    values = Values(Dice("test"))
    cast = {role: values.fill(template) for role, template in domain.cast.items()}
    facts = [fact for topic in domain.topics.values() for fact in topic.facts]
    sentences = [sentence.format_map(cast) for sentence in minor_sentences(domain)]
    for sentence in [*sentences, *map(values.fill, facts * 20)]:
        sentence = sentence[0].upper() + sentence[1:]
        assert 5 <= len(sentence.split()) <= 15, sentence
        assert split_sentences(f"{sentence} {sentence}") == [sentence, sentence]


def test_every_name_and_month_can_end_and_start_a_sentence():
    values = Values(Dice("test"))
    for slot, draws in [("{person}", 48), ("{firm}", 48), ("{town}", 240), ("{date:1-12}", 297)]:
        for _ in range(draws):
            value = values.fill(slot)
            pair = [f"It was {value}.", f"{value.split()[-1]} is the answer."]
            assert split_sentences(" ".join(pair)) == pair


def test_no_name_is_in_two_lists():
    names = " ".join(read_yaml("names.yaml").values()).split()
    assert len(names) == len(set(names))
