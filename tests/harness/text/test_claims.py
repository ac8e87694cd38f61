import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sumgate.harness.text.claims import read_claims

DATA = {
    "summary": "The café was charged twice. Nobody is to blame.",
    "decisions": ["Refund the second charge"],
    "action_items": [
        {"owner": "Tobias", "task": "send the refund", "due": "March 6"},
        {"owner": "Renske", "task": "correct invoice #41", "due": "March 9"},
    ],
}
CLAIMS = [
    "The café was charged twice.",
    "Nobody is to blame.",
    "It was decided to refund the second charge.",
    "Tobias will send the refund by March 6.",
    "Renske will correct invoice #41 by March 9.",
]
HEAD = (
    f"## Summary\n{DATA['summary']}\n\n**Decisions**\n- Refund the second charge\n\nAction items:\n"
)
ITEMS = [
    "- {owner} - {task} - {due}",
    "• {owner} — {task} — {due}",
    "1. **{owner}:** {task} (due {due})",
    "- [ ] @{owner} to {task} by {due}",
    "✅ {task} ({owner}, {due})",
    "* {task} — Owner: {owner}, Due: {due}",
    "- {task}\n  - Owner: {owner}\n  - Deadline: {due}",
    "- Owner: {owner}\n  Task: {task}\n  Due: {due}",
    "- {owner}\n  - {task} by {due}",
    "<li>{owner} will {task} by {due}</li>",
]


def listed(layout):
    return "\n".join(layout.format(**item) for item in DATA["action_items"])


FORMATS = [
    " ".join(CLAIMS),
    json.dumps(DATA),
    json.dumps(DATA, indent="\t", ensure_ascii=False),
    f"Sure! Here it is as JSON:\n\n```json\n{json.dumps(DATA, indent=2)}\n```\nHope that helps!",
    f"Here is the summary:\n{json.dumps(DATA)}",
    yaml.safe_dump(DATA, sort_keys=False, allow_unicode=True),
    f"```yaml\n{yaml.safe_dump(DATA, sort_keys=False)}```",
    HEAD + "\n| Owner | Task | Due date |\n|-|-|-|\n" + listed("| {owner} | {task} | {due} |"),
    (HEAD + listed(ITEMS[0])).replace("\n", "\r\n"),
    *(HEAD + listed(layout) for layout in ITEMS),
]


def texts(summary):
    return [claim.text for claim in read_claims(summary)]


@pytest.mark.parametrize("summary", FORMATS)
def test_every_format_gives_the_same_claims_with_their_places(summary):
    assert texts(summary) == CLAIMS
    places = [claim.span.of(summary) for claim in read_claims(summary)]
    assert places[1] == "Nobody is to blame."
    assert "send the refund" in places[3]
    assert "Renske" not in places[3]


@pytest.mark.parametrize(
    ("summary", "claims"),
    [
        ("Sure! Here's a summary:\n\n**Key Points**\n1. “Costs” fell [1].", ['"Costs" fell.']),
        ("### 1. Background\nAcme won.\n### 2. Next steps\nBob left.", ["Acme won.", "Bob left."]),
        ("The article says that it rained.\n\nWant me to go on?", ["It rained."]),
        ("Here is the mayor who resigned.", ["Here is the mayor who resigned."]),
        (
            "**Ana arrested for fraud**\nShe denies it.",
            ["Ana arrested for fraud.", "Ana arrested for fraud: She denies it."],
        ),
        ("## Pier repairs\nThe work will take a year.", ["The work will take a year."]),
        ("## Pier repairs\nThey will take a year.", ["Pier repairs: They will take a year."]),
        ("It rained. Key points:\n- It snowed.", ["It rained.", "It snowed."]),
        ("The loan was reviewed. Approved.", ["The loan was reviewed.", "Approved."]),
        ("**Owner:** Ann Lee\n**Budget:** $5,000", ["Owner: Ann Lee.", "Budget: $5,000."]),
        ("They voted to:\n- Close the pool", ["They voted to close the pool."]),
        ("| Shop | Bikes sold |\n|-|-|\n| Norvik | 120 |", ["Shop Norvik: bikes sold 120."]),
        (
            '{"city": "Oslo", "isPaid": false, "rooms": 3, "notes": null, "risks": []}',
            ["City: Oslo.", "Not paid.", "Rooms: 3."],
        ),
        ("Allergies: None\nFollow-up: None", ["No allergies."]),
        ("Ann: I'll call my bank.", ["Ann will call Ann's bank."]),
        ("The fee incl. VAT is approx. 40 euros.", ["The fee incl. VAT is approx. 40 euros."]),
        (
            "The ferry will stop\nrunning at 3 p.m. Monday.",
            ["The ferry will stop running at 3 p.m. Monday."],
        ),
    ],
)
def test_frames_are_left_out_and_every_claim_stands_alone(summary, claims):
    assert texts(summary) == claims


@pytest.mark.parametrize(
    ("summary", "claims"),
    [
        ("The roof leaks; the tenant has left.", ["The roof leaks.", "The tenant has left."]),
        ("Ann paid the fee, but she kept the car.", ["Ann paid the fee.", "Ann kept the car."]),
        ("Ann will pay up and Bob will sign off.", ["Ann will pay up.", "Bob will sign off."]),
        ("Ann and Bob met. They agreed.", ["Ann and Bob met.", "Ann and Bob agreed."]),
        (
            "The customer called twice. Her card failed.",
            ["The customer called twice.", "The customer's card failed."],
        ),
        ("Mark told Lisa the news. She was glad.", ["Mark told Lisa the news.", "She was glad."]),
    ],
)
def test_sentences_are_split_and_pronouns_named(summary, claims):
    assert texts(summary) == claims


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann said that the roof leaks, and the tenant has left.",
        "If it rains the fair is off, and the fee is refunded.",
        "Ann asked for a refund, and Bob granted it.",
        "They invited Ann, Bob, and Cy was told later.",
        "It was sold (the price was low; the buyer was glad) in May.",
    ],
)
def test_a_sentence_stays_whole_where_a_part_would_mean_something_else(sentence):
    assert texts(sentence) == [sentence]


def test_a_label_is_kept_if_the_source_has_it_as_a_name():
    (claim,) = read_claims("- **Norvik:** Sales rose by 5%.")
    assert claim.among({"norvik"}).text == "Norvik: Sales rose by 5%."
    assert claim.among({"eastby"}).text == "Sales rose by 5%."


MARKUP = st.sampled_from(
    [*"{}[]\":,|#*-`&<>\n\n ", "\r", "- ", "1. ", "```", "```json\n", "<li>", "</li>", "|-|-|\n",
     "Ann", "will send it", "owner", "task", "due", "Action items", ": ", " - ", "\\ud83d", "None"]
)  # fmt: skip


@given(st.lists(MARKUP, max_size=40).map("".join) | st.text())
def test_any_text_is_read_and_spans_lie_within_it(summary):
    for claim in read_claims(summary):
        assert 0 <= claim.span.start <= claim.span.end <= len(summary)
        claim.text.encode()


SENTENCES = st.lists(st.integers(0, 999).map("Ship {} has sunk.".format), min_size=1, max_size=5)
LAYOUTS = [
    "{}",
    "- {}",
    "  * {}",
    "> {}",
    "# {}",
    "**{}**",
    "Note: {}",
    "```\n{}\n```",
    "<p>{}</p>",
]


@given(SENTENCES, st.sampled_from(LAYOUTS), st.sampled_from(["\n", "\n\n"]))
def test_no_layout_hides_a_sentence(sentences, layout, gap):
    assert texts(gap.join(map(layout.format, sentences))) == sentences


@pytest.mark.parametrize(
    "summary",
    [
        "[" * 5000 + "]" * 5000,
        "a: &a0 [x]\n" + "".join(f"k{n}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50)),
    ],
    ids=["deep", "aliases"],
)
def test_data_cannot_multiply_into_claims(summary):
    assert len(texts(summary)) <= 1


def test_a_bare_line_between_two_lists_is_a_heading():
    summary = "Findings\n- Her knee is swollen.\nPlan\n- She will rest for a week."

    found = [(claim.heading, claim.span.of(summary)) for claim in read_claims(summary)]

    assert found == [("Findings", "Her knee is swollen."), ("Plan", "She will rest for a week.")]
