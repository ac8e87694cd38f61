"""The default judge, with its real models."""

import pytest

import sumgate
from sumgate.harness.judges.conflicts import conflicts
from support.samples import ROOT

REVENUE = "Revenue rose 12% in March."
SIGNING = "Nadia Okoro signed the lease in Lisbon."
CASES = [
    (REVENUE, "In March, revenue was up by twelve percent.", True),
    (REVENUE, "Revenue rose 21% in March.", False),
    (REVENUE, "Revenue did not rise 12% in March.", False),
    (REVENUE, "Revenue fell 12% in March.", False),
    (REVENUE, "Revenue rose 12% in April.", False),
    (REVENUE, "The cat slept.", False),
    (REVENUE, "", False),
    (SIGNING, "Nadia Okoro flew to Lisbon. There she signed the lease.", True),
    (SIGNING, "Ben Okoro signed the lease in Lisbon.", False),
    (SIGNING, "Nadia Okoro signed the lease in Porto.", False),
    (SIGNING, "Nadia Okoro never signed the lease in Lisbon.", False),
    ("Mira won the race.", "Tom won the race.", False),
    ("The physician purchased an automobile.", "The doctor bought a car.", True),
    ("The tag is <|endoftext|> or [SEP].", "They said the tag is <|endoftext|> or [SEP].", True),
]


@pytest.mark.models
def test_it_is_not_fooled_by_a_negation_a_number_or_a_name():
    rows = [{"summary": summary, "facts": [fact]} for fact, summary, _ in CASES]
    found = [row["facts"][0]["supported"] for row in sumgate.score(rows, "fact_recall")]
    assert [(*case[:2], kept) for case, kept in zip(CASES, found, strict=True)] == CASES


@pytest.mark.models
def test_faithfulness_reads_the_whole_source():
    chapter = (ROOT / "fixtures/books/the-secret-agent.txt").read_text()[:20_000]
    source = f"{chapter}\n\nAt last the harbour master paid Mira 40 crowns for the boat."
    summary = "Mira was paid 40 crowns for the boat. Mira was paid 90 crowns for the boat."
    endless = "and the tide came in " * 300
    rows = [
        {"text": "Mira won the race.", "summary": "Mira won the race."},
        {"text": source, "summary": summary},
        {"text": "Mira won the race.", "summary": endless},
    ]
    same, long, run_on = sumgate.score(rows, "faithfulness")
    assert same["scores"] == {"faithfulness": 1}
    assert [verdict["supported"] for verdict in long["statements"]] == [True, False]
    assert "harbour master" in long["statements"][0]["evidence"]
    assert run_on["scores"] == {"faithfulness": 0}


@pytest.mark.models
def test_a_model_with_another_label_order_can_replace_it():
    rows = [{"summary": summary, "facts": [fact]} for fact, summary, _ in CASES[:3]]
    found = sumgate.score(rows, "fact_recall", judge="nli:cross-encoder/nli-deberta-v3-small")
    assert [row["scores"]["fact_recall"] for row in found] == [1, 0, 0]


@pytest.mark.models
def test_a_model_that_is_not_for_nli_is_refused():
    rows = [{"summary": CASES[0][1], "facts": [REVENUE]}]
    with pytest.raises(sumgate.SumgateError, match="not an NLI model"):
        sumgate.score(rows, "fact_recall", judge="nli:cross-encoder/ms-marco-MiniLM-L6-v2")


@pytest.mark.parametrize(
    ("statement", "evidence", "conflicting"),
    [
        ("It cost $1.2M.", "It cost 1,200,000 dollars.", False),
        ("It cost $1.2M.", "It cost $2.1M.", True),
        ("It cost $1.2M.", "It cost a lot.", False),
        ("They met in Lisbon.", "They met in Porto.", True),
        ("It was $4,180,000.", "It was $4.2 million.", False),
        ("Costs fell 12.4%.", "Costs fell 12%.", False),
        ("They hired 40 in 2023.", "They hired 40 and opened 3 offices.", False),
        ("It is due on 3 March.", "It is due on 9 March.", True),
        ("They met in Austria.", "They met in Australia.", True),
        ("IBM won.", "AMD won.", True),
        ("Er kaufte das Auto.", "Er kaufte das Fahrzeug.", False),
        ("Sales rose.", "Revenue rose.", False),
        ("Then Dan Okoro left.", "Then Daniel Okoro left.", False),
    ],
)
def test_conflicts(statement, evidence, conflicting):
    assert conflicts(statement, evidence, evidence) is conflicting
