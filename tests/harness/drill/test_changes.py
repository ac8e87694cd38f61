from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumgate.harness.drill.changes import CHANGES, apply
from sumgate.harness.drill.scene import Scene
from sumgate.harness.records.scores import Result
from sumgate.harness.text.sentences import ends_sentence, split_sentences
from sumgate.harness.text.typography import plain

BY_NAME = {change.name: change for change in CHANGES}
SENTENCES = [
    "The ferry company hired Nadia Okoro as chief engineer.",
    "Repairs to the harbour wall cost 450 pounds.",
    "Winter sailings were cancelled by Tom Lind.",
]
TEXT = " ".join(SENTENCES)


def edited(name, summary, source=TEXT, others=(), seed=0):
    return BY_NAME[name].edit(Scene(summary, source, others, Random(seed)))


def results(summaries):
    return [
        Result(summarizer="s", document="d", sample=n, status="ok", summary=summary)
        for n, summary in enumerate(summaries)
    ]


def test_there_are_thirteen_damages_and_five_harmless_changes():
    assert [change.harmless for change in CHANGES] == [False] * 13 + [True] * 5


def test_a_third_of_the_sentences_go_and_the_rest_keep_their_order():
    kept = split_sentences(edited("drop_sentences", TEXT))
    assert len(kept) == 2
    assert kept == [sentence for sentence in SENTENCES if sentence in kept]


def test_the_middle_is_the_sources_and_not_the_summarys():
    summary = " ".join([SENTENCES[1], SENTENCES[0], SENTENCES[2]])
    assert edited("drop_middle", summary) == f"{SENTENCES[0]} {SENTENCES[2]}"


def test_a_list_stays_a_list():
    lines = [f"- {sentence}" for sentence in SENTENCES]
    shuffled = edited("shuffle", "\n".join(lines)).split("\n")
    assert shuffled != lines
    assert sorted(shuffled) == sorted(lines)


@pytest.mark.parametrize("seed", range(5))
def test_one_number_changes_and_keeps_its_form(seed):
    words = edited("change_numbers", "It cost 0.45 in all.", seed=seed).split()
    assert words[2] in {f"0.{digit}5" for digit in "12356789"}
    year = int(edited("change_numbers", "Built in 2011", seed=seed).split()[-1])
    assert 2002 <= year <= 2010


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("change_numbers", "1. COVID-19 and H5N1 spread in the 21st century, not the 1990s [3]."),
        ("swap_names", "Repairs began in March."),
        ("negate", "Repairs began."),
        ("shuffle", SENTENCES[0]),
        ("drop_sentences", SENTENCES[0]),
        ("drop_middle", SENTENCES[1]),
        ("quotes", TEXT),
    ],
)
def test_a_summary_without_the_chance_is_left_alone(name, summary):
    assert edited(name, summary) == summary


def test_a_name_comes_from_the_same_source_or_else_another():
    assert edited("swap_names", "Nadia Okoro joined.") == "Tom Lind joined."
    swapped = edited("swap_names", "Nadia Okoro joined.", SENTENCES[0], ["They met Ana Ruiz."])
    assert swapped == "Ana Ruiz joined."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("The wall was repaired.", "The wall was not repaired."),
        ("The wall wasn't repaired.", "The wall was repaired."),
        ("It did not sail.", "It did sail."),
        ("It can sail.", "It cannot sail."),
        ("It has a mast and has sailed.", "It has a mast and has not sailed."),
    ],
)
def test_negation(before, after):
    assert edited("negate", before) == after


def test_padding_repeats_and_invention_does_not():
    padded = split_sentences(edited("pad", TEXT))
    assert padded[:3] == SENTENCES
    assert len(padded) == 4
    assert padded[3] in SENTENCES
    longer = split_sentences(edited("invent", TEXT))
    assert len(longer) == 4
    assert [sentence for sentence in longer if sentence in SENTENCES] == SENTENCES


def test_a_cut_keeps_two_thirds_and_ends_mid_sentence():
    cut = edited("cut_short", TEXT)
    assert cut.split() == TEXT.split()[:16]
    assert not ends_sentence(cut)


def test_a_tenth_go_blank_and_count_as_empty():
    changed = apply(BY_NAME["blank"], results([TEXT] * 30), {"d": TEXT})
    assert [(row.summary, row.status) for row in changed.values()] == [("", "empty")] * 3


def test_quotation_marks_go_there_and_back():
    curly = edited("quotes", 'She said "it\'s late".')
    assert curly == "She said “it’s late”."
    assert edited("quotes", curly) == 'She said "it\'s late".'


PIECES = [*SENTENCES, "is", "not", "0", "1.", "\n", "\n\n", "- ", '"', "’", "東京。", "...", "Dr."]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8).map(" ".join))
def test_any_summary_changes_the_same_way_twice_and_harmlessly_keeps_its_words(summary):
    for change in CHANGES:
        changed = apply(change, results([summary]), {"d": TEXT})
        assert changed == apply(change, results([summary]), {"d": TEXT})
        if changed and change.harmless and not change.is_layout:
            assert plain(changed[0].summary) == plain(summary)
