"""The bundled documents keep the shape, size and credits that suites and licences rely on."""

import json
import re
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


def rows(name):
    with (FIXTURES / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def word_counts(name):
    return [len(row["text"].split()) for row in rows(name)]


@pytest.fixture
def readme():
    return (FIXTURES / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "count", "fewest_words", "most_words"),
    [
        ("passages", 24, 200, 260),
        ("articles", 10, 1900, 3600),
        ("stories", 30, 3300, 5100),
        ("support_threads", 4, 500, 800),
        ("contracts", 4, 600, 900),
    ],
)
def test_counts_and_lengths(name, count, fewest_words, most_words):
    counts = word_counts(name)

    assert len(counts) == count
    assert fewest_words <= min(counts)
    assert max(counts) <= most_words


def test_ids_and_texts_are_unique_across_files():
    documents = [row for path in FIXTURES.glob("*.jsonl") for row in rows(path.stem)]

    assert len({row["id"] for row in documents}) == len(documents)
    assert len({row["text"] for row in documents}) == len(documents)


@pytest.mark.parametrize("name", ["articles", "stories"])
def test_long_documents_come_shortest_first(name):
    assert word_counts(name) == sorted(word_counts(name))


def test_each_passage_has_five_short_facts():
    for row in rows("passages"):
        assert len(set(row["facts"])) == 5, row["id"]
        assert all(6 <= len(fact.split()) <= 16 for fact in row["facts"]), row["id"]


def test_passages_are_verbatim_where_their_article_is_bundled():
    articles = {row["doi"]: row["text"] for row in rows("articles")}
    passages = [row for row in rows("passages") if row["doi"] in articles]

    assert passages
    assert [row["id"] for row in passages if row["text"] not in articles[row["doi"]]] == []


def test_articles_have_sections_and_an_abstract_outside_the_text():
    for row in rows("articles"):
        assert len(row["sections"]) >= 4, row["id"]
        assert all(section["text"] in row["text"] for section in row["sections"]), row["id"]
        assert row["reference"] not in row["text"], row["id"]


@pytest.mark.parametrize(
    ("name", "tag", "required"), [("support_threads", "support", 0), ("contracts", "contract", 1)]
)
def test_model_written_documents_are_tagged_and_have_facts(name, tag, required):
    for row in rows(name):
        assert {tag, "model-written"} <= set(row["tags"])
        assert 6 <= len(row["facts"]) <= 9
        assert sum(isinstance(fact, dict) and fact["required"] for fact in row["facts"]) == required


def test_every_plos_article_is_credited(readme):
    for row in rows("passages") + rows("articles"):
        assert "Creative Commons Attribution" in row["license"]
        for credit in (row["doi"], row["title"], *row["authors"]):
            assert credit in readme


def test_every_story_has_its_references_credit_and_notice(readme):
    for row in rows("stories"):
        assert len(row["reference"]) == 4
        assert "Project Gutenberg License" in row["license"]
        for credit in (row["title"], row["license"], *row["authors"]):
            assert credit in readme


def test_the_book_is_whole():
    book = (FIXTURES / "books" / "the-secret-agent.txt").read_text(encoding="utf-8")

    assert len(re.findall(r"^Chapter [IVX]+$", book, flags=re.MULTILINE)) == 13
    assert len(book.split()) > 90_000


def test_everything_fits_in_three_megabytes():
    assert sum(path.stat().st_size for path in FIXTURES.rglob("*") if path.is_file()) < 3_000_000
