import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.harness.judges.chat.quotes import find_quote
from sumgate.harness.judges.offline.conflicts import conflicts

LEASE = "The tenant may not keep a dog. Ann’s ﬁnal rent is $1,250 — due on April 10. She can't go."


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("may not keep a dog", "may not keep a dog"),
        ("“ann's final  rent is $1,250 - due”", "Ann’s ﬁnal rent is $1,250 — due"),
        ("The tenant may not [...] dog", "The tenant may not keep a dog"),
        ("rent is … due on April 10.", "rent is $1,250 — due on April 10"),
        ("may keep a dog", None),
        ("may ... keep a dog", None),
        ("Bob's final rent", None),
        ("rent is €1,250", None),
        ("rent is $1", None),
        ("due on April 14", None),
        ("She can", None),
        ("a dog ... The tenant", None),
        ("...", None),
    ],
)
def test_a_quote_must_be_in_the_text(quote, found):
    span = find_quote(quote, LEASE)
    assert (span and span.of(LEASE)) == found


@given(st.lists(st.sampled_from(LEASE.split()), min_size=1), st.data())
def test_any_run_of_words_is_a_quote(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    assert find_quote(" ".join(words[start:]) + " end", " ".join(words) + " end")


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
        ("The U.S. economy grew.", "The U.S. economy grew and wages rose.", False),
        ("They moved to the US in 2019.", "They moved to the U.S. in 2019.", False),
        ("They moved to the U.K. in 2019.", "They moved to the US in 2019.", True),
        ("It raised a Series B round.", "It raised a Series B round in May.", False),
        ("They met Jose Munoz there.", "They met José Muñoz there.", False),
        ("Renske will send it.", "Tobias will send it.", True),
        ("The fine was €900.", "The fine was $900.", True),
        ("It takes two weeks.", "It takes 14 days.", False),
        ("It is at 9:15 am.", "It is at 9:15 pm.", True),
        ("Sales rose.", "Revenue rose.", False),
        ("Then Dan Okoro left.", "Then Daniel Okoro left.", False),
    ],
)
def test_conflicts(statement, evidence, conflicting):
    assert conflicts(statement, evidence, evidence) is conflicting
