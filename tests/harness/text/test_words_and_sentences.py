import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.harness.text.chunks import chunk_spans
from sumgate.harness.text.headings import section_spans
from sumgate.harness.text.sentences import bounded_spans, split_sentences, trim_to_words
from sumgate.harness.text.tokens import estimate_tokens
from sumgate.harness.text.words import count_words

PIECES = [
    "Ships",
    "sail",
    "é",
    "港口",
    "。",
    ". ",
    " ",
    " ",
    "\n",
    "\n\n",
    "3.5",
    "\x1c",
    '"',
    "x" * 40,
    ",",
]
texts = st.lists(st.sampled_from(PIECES), max_size=120).map("".join) | st.text(max_size=60)


def covered(text, spans):
    inside = {at for span in spans for at in range(*span)}
    return all(at in inside or character.isspace() for at, character in enumerate(text))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Okoro paid $3.50. She left.", ["Dr. Okoro paid $3.50.", "She left."]),
        ("It opens on 9 May. The rest waits.", ["It opens on 9 May.", "The rest waits."]),
        ("A wrapped\nline ends.\n- one\n- two", ["A wrapped\nline ends.", "- one", "- two"]),
        (
            "Ann: yes\nBo Li: no\n### 1. Next\nGo on.",
            ["Ann: yes", "Bo Li: no", "### 1. Next", "Go on."],
        ),
        ("Am 3. Oktober war es so. Dann nicht.", ["Am 3. Oktober war es so.", "Dann nicht."]),
        ("Он жил в г. Москве. Потом уехал.", ["Он жил в г. Москве.", "Потом уехал."]),
        ("It is é. 船到了。我们走！", ["It is é.", "船到了。", "我们走！"]),
    ],
)
def test_sentences(text, sentences):
    assert split_sentences(text) == sentences


def test_each_character_of_an_unspaced_script_is_a_word():
    assert count_words("船到了。 Two words") == 5


@pytest.mark.parametrize(
    ("text", "limit", "trimmed"),
    [
        ("Boats sail far. Roofs leak often. Cats nap.", 7, "Boats sail far. Roofs leak often."),
        ("Boats sail far. Roofs leak often. Cats nap.", 6, "Boats sail far. Roofs leak often."),
        ("Boats sail far and wide today.", 3, "Boats sail far"),
        ("Title\n\nBoats sail far and wide today.", 4, "Title\n\nBoats sail far"),
        ("Points below.\n- red boats\n- blue roofs", 6, "Points below.\n- red boats"),
        ("1. Acme won.\n2. Bob left the firm for good", 5, "1. Acme won."),
        ("- red boats\n- blue roofs\n- green cats", 7, "- red boats\n- blue roofs"),
    ],
)
def test_trimming_ends_at_a_whole_sentence(text, limit, trimmed):
    assert trim_to_words(text, limit) == trimmed


@given(texts, st.integers(1, 12))
def test_bounded_spans_cover_the_text(text, limit):
    spans = bounded_spans(text, limit)
    assert covered(text, spans)
    assert all(count_words(span.of(text)) <= limit for span in spans)


@given(texts, st.integers(1, 40), st.integers(0, 10))
def test_chunks_cover_the_text_and_keep_their_size(text, size, overlap):
    chunks = chunk_spans(text, size, estimate_tokens, overlap)
    assert covered(text, chunks)
    assert all(estimate_tokens(chunk.of(text)) <= size for chunk in chunks)
    assert [chunk.start for chunk in chunks] == sorted({chunk.start for chunk in chunks})


def test_chunks_end_at_sentences_and_overlap():
    text = "One two three. Four five six. Seven eight nine."
    chunks = chunk_spans(text, 7, lambda piece: len(piece.split()), overlap=1)
    assert [c.of(text) for c in chunks] == [
        "One two three. Four five six.",
        "six. Seven eight nine.",
    ]


@pytest.mark.parametrize(
    "headings", [("Chapter I", "Chapter II"), ("# Fees", "## Term"), ("1. Fees", "2. Term")]
)
def test_sections_follow_headings(headings):
    parts = [f"{heading}\n\nSome text here.\n\nMore of it.\n\n" for heading in headings]
    text = "".join(parts)
    assert [span.of(text) for span in section_spans(text)] == parts
