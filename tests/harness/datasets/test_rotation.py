from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumgate
from sumgate.harness.datasets import DocumentFiles
from sumgate.harness.datasets.rotation import rotations
from sumgate.harness.records.documents import THIRDS, third_at
from support.samples import ExactJudge, write_rows

PLACES = ["north", "south", "upper", "lower", "inner", "outer", "older", "newer", "stone"]


def statements(number=0):
    return [f"The {place} lock passed {number}{n}0 barges today." for n, place in enumerate(PLACES)]


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_it_starts_at_each_third(separator):
    parts = statements()

    found = rotations(sumgate.Document(id="a", text=separator.join(parts)))

    assert [each.text for each in found] == [
        separator.join(parts[at:] + parts[:at]) for at in (0, 3, 6)
    ]
    assert [(each.id, each.family) for each in found] == [(f"a-r{n}", "a") for n in range(3)]


def test_sections_move_whole_with_their_headings():
    bodies = [" ".join(statements(n)) for n in range(3)]
    parts = [f"## Day {n}\n\n{body}" for n, body in enumerate(bodies)]
    Path("log.md").write_text("\n\n".join(parts))

    _, second, _ = DocumentFiles(path="log.md", rotate=True).load(Path())

    assert second.text == "\n\n".join(parts[1:] + parts[:1])
    assert [(each.title, each.text) for each in second.sections] == [
        (f"Day {n}", bodies[n]) for n in (1, 2, 0)
    ]


def test_a_given_position_moves_with_its_fact():
    facts = [{"text": text, "position": (n + 0.5) / 9} for n, text in enumerate(statements())]

    found = rotations(sumgate.Document(id="a", text="\n\n".join(statements()), facts=facts))

    for each in found:
        places = [(each.text.index(f.text) + len(f.text) / 2) / len(each.text) for f in each.facts]
        assert [fact.position for fact in each.facts] == pytest.approx(places, abs=0.01)


@given(st.lists(st.lists(st.sampled_from(statements()), min_size=1, max_size=5), min_size=3))
def test_no_word_is_lost_from_the_text_or_its_sections(groups):
    sections = [{"title": f"Part {n}", "text": " ".join(each)} for n, each in enumerate(groups)]
    text = "\n\n".join(f"{each['title']}\n{each['text']}" for each in sections)
    in_sections = Counter(" ".join(each["text"] for each in sections).split())

    for each in rotations(sumgate.Document(id="a", text=text, sections=sections)):
        assert Counter(each.text.split()) == Counter(text.split())
        assert Counter(" ".join(s.text for s in each.sections).split()) == in_sections


def test_a_document_of_two_sentences_is_refused():
    with pytest.raises(sumgate.SumgateError, match="a is too short to rotate"):
        rotations(sumgate.Document(id="a", text=" ".join(statements()[:2])))


def test_derived_facts_are_the_same_in_each_and_meet_every_third():
    texts = ["\n\n".join(statements(n) + statements(n + 20)) for n in range(12)]
    suite = {
        "documents": {"path": write_rows("a.jsonl", [{"text": t} for t in texts]), "rotate": True},
        "summarizers": {"opening": {"kind": "lead", "sentences": 6}},
        "judge": ExactJudge(),
        "metrics": ["fact_recall"],
    }

    run = sumgate.run(suite)

    met = Counter(
        (fact.text, third_at(fact.position)) for d in run.documents.values() for fact in d.facts
    )
    assert set(met) == {(text, third) for text, _ in met for third in THIRDS}
    assert {row.scores["fact_recall_beginning"] for row in run.results} == {1}
    assert {row.scores["fact_recall_middle"] for row in run.results} == {0}
    assert "were not rotated" not in (run.folder / "report.html").read_text()
