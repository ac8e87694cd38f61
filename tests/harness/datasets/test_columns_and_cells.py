import csv
import io
import json

import pytest
from pydantic import ValidationError

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets import DocumentFiles
from sumgate.harness.records.documents import Fact, Section


def table(**cells):
    out = io.StringIO()
    csv.writer(out).writerows([["text", *cells], ["Some text.", *cells.values()]])
    return out.getvalue()


@pytest.mark.parametrize("name", ["summary", "Highlights", "ABSTRACT", "Reference Summary"])
def test_a_summary_in_a_documents_file_is_the_reference(load, name):
    assert load("a.csv", table(**{name: "One.\nTwo."}))[0].reference == ("One.\nTwo.",)


def test_our_own_name_wins_over_a_usual_one(load):
    assert load("a.csv", table(source="Gazette"))[0].text == "Some text."


def test_an_ambiguous_file_names_the_candidates_and_the_fix(load):
    with pytest.raises(InputError, match=r"`Article`, `Body`.*columns: \{text: YOUR_COLUMN\}"):
        load("a.csv", "Article,Body\none,two\n")

    assert load("a.csv", columns={"text": "body"})[0].text == "two"


def test_columns_finds_an_unusual_header_under_a_title(load):
    content = "Export;2024\nNr;Inhalt\n7;Es regnet, leider.\n"

    [document] = load("a.csv", content, columns={"id": "Nr", "text": "Inhalt"})

    assert (document.id, document.text) == ("7", "Es regnet, leider.")


def test_columns_can_leave_a_field_unread(load):
    with pytest.raises(InputError, match=r"columns: \{sections: null\}"):
        load("a.csv", table(sections="Sport"))

    assert load("a.csv", columns={"sections": None})[0].sections == ()


def test_wrong_columns_are_refused(load):
    with pytest.raises(InputError, match="from `body`, which is not among `text`"):
        load("a.csv", table(), columns={"text": "body"})
    with pytest.raises(ValidationError):
        DocumentFiles(path="a.csv", columns={"body": "text"})


def test_a_file_with_no_header_is_not_quoted(load):
    with pytest.raises(InputError) as raised:
        load("a.csv", "1,The patient was admitted on a Tuesday.\n2,b\n")

    assert "patient" not in str(raised.value)


def test_derived_ids_follow_the_text_when_rows_move(load):
    before = {d.text: d.id for d in load("a.csv", "text\nRain.\nSun.\n")}
    after = {d.text: d.id for d in load("b.jsonl", '{"text": "Sun."}\n{"text": "Rain."}')}

    assert before == after
    assert before["Rain."] != before["Sun."]


def test_equal_texts_without_ids_are_both_kept(load):
    first, second = load("a.csv", "text\nRain.\nRain.\n")

    assert second.id == f"{first.id}-2"


@pytest.mark.parametrize(
    "cell",
    [
        "Ada won.\n\nIt cost 1,200.",
        "- Ada won.\n* It cost 1,200.\n-",
        "•Ada won.\r\n• It cost 1,200.",
        "1. Ada won.\n2) It cost 1,200.",
        "1. Ada won. 2. It cost 1,200.",
        "• Ada won. • It cost 1,200.",
        "Ada won.; It cost 1,200.",
        "Ada won.|It cost 1,200.",
        '["Ada won.", "", {"text": "It cost 1,200."}]',
        "['Ada won.', 'It cost 1,200.']",
        "['Ada won.'\n 'It cost 1,200.']",
        "[{'text': 'Ada won.', 'required': False}, 'It cost 1,200.']",
    ],
)
def test_facts_typed_in_a_cell(load, cell):
    [document] = load("a.csv", table(facts=cell))

    assert document.facts == (Fact(text="Ada won."), Fact(text="It cost 1,200."))


@pytest.mark.parametrize("fact", ["-5 degrees was the low.", "3.5 m fell.", "[Ada] won, twice."])
def test_a_fact_that_only_looks_marked_is_whole(load, fact):
    assert load("a.csv", table(facts=fact))[0].facts == (Fact(text=fact),)


@pytest.mark.parametrize("cell", ["Ada won. (required)", '[{"text": "Ada won.", "required": 1}]'])
def test_a_required_fact(load, cell):
    assert load("a.csv", table(facts=cell))[0].facts == (Fact(text="Ada won.", required=True),)


@pytest.mark.parametrize("cell", ['["a", "b"', '[{"fact": "a"}]', '[{"text": "a", "position": 2}]'])
def test_broken_facts_name_their_line(load, cell):
    with pytest.raises(InputError, match="line 2: `facts`"):
        load("a.csv", table(facts=cell))


def test_numbered_and_repeated_columns_are_gathered(load):
    [document] = load("a.csv", "text,Reference 1,Reference 2,fact,fact,fact\nt,a,b,c,d,e\n")

    assert document.reference == ("a", "b")
    assert [fact.text for fact in document.facts] == ["c", "d", "e"]


def test_lists_in_cells(load):
    content = table(tags="a, b; c", reference='["x", " ", "y"]', sections='[{"text": "z"}]')

    [document] = load("a.csv", content)

    assert document.tags == ("a", "b", "c")
    assert document.reference == ("x", "y")
    assert document.sections == (Section(text="z"),)


def test_empty_cells_are_absent(load):
    [document] = load("a.csv", table(title="", reference=" ", facts="[]", tags="", sections=""))

    assert document.model_dump(exclude_defaults=True).keys() == {"id", "text"}


def test_lone_surrogates_and_nuls_are_made_harmless(load):
    row = {"id": "a\ud83d", "text": "b\0c\udc00 😀", "facts": ["\ud83d"]}

    [document] = load("a.jsonl", json.dumps(row))

    assert (document.id, document.text) == ("a\ufffd", "bc\ufffd 😀")
    assert json.loads(document.model_dump_json())["facts"][0]["text"] == "\ufffd"


def test_forbidden_facts_may_have_a_column_or_a_leading_mark(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        'text,facts,Forbidden\nIt sailed.,"Required: It left.\nFORBIDDEN: It sank.",It burnt.\n'
    )
    (document,) = DocumentFiles(path=path).load(tmp_path)
    assert [(fact.text, fact.required) for fact in document.facts] == [("It left.", True)]
    assert document.forbidden == ("It burnt.", "It sank.")
    path.write_text("text,forbidden\nIt sailed.,true\n")
    with pytest.raises(InputError, match="not yes or no"):
        DocumentFiles(path=path).load(tmp_path)
