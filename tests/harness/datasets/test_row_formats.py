import csv
import json

import pytest

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets import limits, read_rows

FIRST = {"id": "007", "text": 'Zoë said "hi", twice.\nThen; left.'}
SECOND = {"id": "12", "text": "It rained."}
LINES = f"{json.dumps(FIRST)}\n{json.dumps(SECOND)}\n"
CELL = '"Zoë said ""hi"", twice.\nThen; left."'
TABLE = f"id,text\n007,{CELL}\n12,It rained.\n"

SAME_DOCUMENTS = {
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "spaced.jsonl": "\n// exported\n" + LINES.replace("}\n", "},\n\n\ufeff"),
    "fenced.jsonl": f"```json\n{LINES}```\n",
    "list.json": json.dumps([FIRST, SECOND], indent=2),
    "list.jsonl": json.dumps([FIRST, SECOND]),
    "wrapped.json": json.dumps({"source": "export", "data": [FIRST, SECOND]}),
    "keyed.json": json.dumps({row["id"]: {"text": row["text"]} for row in (FIRST, SECOND)}),
    "number.json": json.dumps([FIRST, {**SECOND, "id": 12.0}]),
    "crlf-inside.json": json.dumps([FIRST, SECOND]).replace("\\n", " \\r\\n"),
    "decomposed.json": json.dumps([FIRST, SECOND]).replace("\\u00eb", "e\\u0308"),
    "plain.csv": TABLE,
    "UPPER.CSV": TABLE.replace("id,text", "Doc ID,ARTICLE"),
    "windows.csv": TABLE.replace("\n", "\r\n").encode("cp1252"),
    "fenced.csv": f"```csv\n{TABLE}```",
    "semicolons.csv": f"id;text\n007;{CELL}\n12;It rained.\n",
    "hint.csv": f"sep=^\nid^text\n007^{CELL}\n12^It rained.\n",
    "pipes.csv": f"id | text\n007 | {CELL}\n12 | It rained.\n",
    "unicode.tsv": f"id\ttext\n007\t{CELL}\n12\tIt rained.\n".encode("utf-16"),
    "titled.csv": f"Report,\nTitle:,Spring\n,\n{TABLE},\n\n",
    "indexed.csv": f",id,text,notes,,\n0,007,{CELL},x,,\n1,12,It rained.\n",
    "joined.csv": f"id,text\n007,{CELL}\nid,text\n12,It rained.\n",
}


@pytest.mark.parametrize("name", SAME_DOCUMENTS)
def test_every_saving_gives_the_same_documents(load, name):
    documents = load(name, SAME_DOCUMENTS[name])

    assert [d.model_dump(exclude_defaults=True, exclude={"variables"}) for d in documents] == [
        FIRST,
        SECOND,
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', "line 3: .* not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n"b"', "line 2: a row must be a JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"source": "b"}', "line 2: the text is missing"),
        ("a.jsonl", '{"text": " "}', "line 1: the text is missing or empty"),
        ("a.jsonl", '{"text": {"a": 1}}', "line 1: `text` must be text, not an object"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "line 1: `text` could be any of"),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"text": "b"}', "line 2: the id is missing"),
        ("a.jsonl", '{"id": ' + "9" * 5000 + "}", "line 1: a number is too long"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}', "line 3: the file ends before"),
        ("a.json", '{"data": [{"text": "a"}, {}]}', "item 2: the text is missing"),
        ("a.json", '{"x": ' + "[" * 101 + "]" * 101 + ', "text": "a"}', "limit of 100 levels"),
        ("a.json", "[" * 200_000, "limit of 100 levels"),
        ("a.json", "[]", "has no documents"),
        ("a.csv", "", "has no documents"),
        ("a.csv", "id,text\n", "has no documents"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c, d\n', "line 4: the row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell is not closed"),
        ("a.csv", "id,text\n1,a\n2,b\n1,c\n", "line 4: duplicate id '1', first used at line 2"),
        ("a.yaml", "text: a", "of a kind that is not read"),
    ],
    ids=lambda value: value[:40],
)
def test_a_broken_file_gets_its_place_and_cause(load, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load(name, content)


def test_rows_know_their_first_line(save):
    path = save("a.csv", 'Export\n\nid,label\n1,"a\nb"\n2,c\n')

    assert [(row.location, row.values) for row in read_rows(path)] == [
        (f"{path}, line 4", {"id": "1", "label": "a\nb"}),
        (f"{path}, line 6", {"id": "2", "label": "c"}),
    ]


def test_a_data_row_is_not_taken_for_the_header(load):
    with pytest.raises(InputError, match="no `text` column among `nr`, `inhalt`, `art`"):
        load("a.csv", "nr,inhalt,art\n1,Es regnet.,article\n2,Es schneit.,report\n")


def test_a_single_column_keeps_its_commas(load):
    assert [d.text for d in load("a.csv", "text\nRain, then sun.\n")] == ["Rain, then sun."]


def test_tsv_without_quoting_keeps_its_quotation_marks(load):
    documents = load("a.tsv", 'id\ttext\n1\t"Go," she said.\n2\tNo.\n')

    assert [d.text for d in documents] == ['"Go," she said.', "No."]


def test_a_very_long_cell_is_whole_and_leaves_the_csv_module_as_it_was(load):
    limit = csv.field_size_limit()

    [document] = load("a.csv", "id,text\n1," + "x" * 3_000_000)

    assert len(document.text) == 3_000_000
    assert csv.field_size_limit() == limit


def test_an_oversize_document_is_refused(load):
    with pytest.raises(InputError, match="20,000,001 characters, over the limit"):
        load("a.txt", "x" * (limits.MAX_DOCUMENT_CHARACTERS + 1))


@pytest.mark.parametrize("name", ["lines.jsonl", "wrapped.json", "plain.csv", "unicode.tsv"])
def test_too_many_rows_are_refused(load, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_ROWS", 1)

    with pytest.raises(InputError, match="2 rows or more, over the limit of 1"):
        load(name, SAME_DOCUMENTS[name])
