import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.generators.planting import MAX_DEPTHS, plant
from sumgate.harness.basics.errors import InputError
from sumgate.harness.records.documents import Document, Section
from sumgate.harness.text.sentences import split_sentences

PIECES = [
    "The tide came in early.",
    "Did anyone see the ferry?",
    "She said, “It left at dawn.”",
    "Dr. Okoro paid $3.50 for it.",
    "\n\n# A heading\n\n",
    "\n- a list item\n- another\n\n",
    "\r\n\r\n",
    "\n",
    "潮が満ちた。",
]
bodies = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join).filter(str.strip)
depth_lists = st.lists(st.floats(0, 1), min_size=1, max_size=6)
LONG = Document(id="log", text=" ".join(f"Boat {n} came in early." for n in range(100, 500)))


def squeezed(text):
    return "".join(text.split())


@given(bodies, depth_lists, st.integers())
def test_planting_adds_whole_sentences_and_changes_nothing_else(text, depths, seed):
    document = Document(id="d", text=text, title="T", facts=["Old."], tags=["ours"])
    [planted] = plant([document], depths, seed)
    assert (planted.id, planted.title, planted.tags) == ("d", "T", ("ours", "planted"))
    assert len(planted.facts) == len(depths)
    rest = planted.text
    for fact in planted.facts:
        assert fact.text in split_sentences(planted.text)
        middle = fact.position * len(planted.text)
        assert planted.text[round(middle - len(fact.text) / 2) :].startswith(fact.text)
        rest = rest.replace(fact.text, "", 1)
    assert squeezed(rest) == squeezed(text)
    positions = [fact.position for fact in planted.facts]
    assert positions == sorted(positions)


@given(st.lists(bodies | st.just(" "), max_size=4), bodies, depth_lists)
def test_sections_get_the_same_facts_as_the_text(first, last, depths):
    def joined(sections):
        return "\n\n".join(f"{section.title}\n\n{section.text}" for section in sections)

    sections = [Section(title=f"Part {n}", text=body) for n, body in enumerate([*first, last])]
    [planted] = plant([Document(id="d", text=joined(sections), sections=sections)], depths)
    assert planted.text == joined(planted.sections)
    assert len(planted.text) > len(joined(sections))


@given(depth_lists)
def test_facts_land_near_their_depths(depths):
    [planted] = plant([LONG], depths)
    assert [fact.position for fact in planted.facts] == pytest.approx(sorted(depths), abs=0.05)


def test_a_fact_joins_a_paragraph_or_stands_between_two():
    document = Document(id="d", text="It rained. It poured.\n\nIt cleared. It froze.")
    [planted] = plant([document], [0, 0.25, 0.5, 1])
    a, b, c, d = (fact.text for fact in planted.facts)
    assert planted.text == (
        f"{a}\n\nIt rained. {b} It poured.\n\n{c}\n\nIt cleared. It froze.\n\n{d}"
    )


def test_facts_depend_on_the_seed_and_the_document_alone():
    other = LONG.model_copy(update={"id": "other"})
    first, second = plant([LONG, other], [0.5], seed=1)
    assert plant([other], [0.5], seed=1) == [second]
    assert first.facts != second.facts
    assert plant([LONG], [0.5], seed=2)[0].facts != first.facts


def test_facts_name_sites_that_the_document_does_not():
    def sites(document):
        return {re.match(r"\w+ the (\w+)", fact.text)[1] for fact in document.facts}

    [once] = plant([LONG], [0.5] * MAX_DEPTHS)
    [twice] = plant([once], [0.5] * MAX_DEPTHS)
    assert len(sites(once) | sites(twice)) == 2 * MAX_DEPTHS


@pytest.mark.parametrize("depths", [[], [50], [-0.1], [float("nan")], [0.5] * (MAX_DEPTHS + 1)])
def test_impossible_depths_are_refused(depths):
    with pytest.raises(InputError, match="depth"):
        plant([LONG], depths)


def test_a_blank_document_is_refused():
    with pytest.raises(InputError, match="'d' has no text"):
        plant([Document(id="d", text=" \n")], [0.5])


def test_sections_that_disagree_with_the_text_are_refused():
    document = Document(id="d", text="It rained.", sections=[Section(text="It snowed.")])
    with pytest.raises(InputError, match="Section 1 of document 'd'"):
        plant([document], [0.5])
