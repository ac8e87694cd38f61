import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumgate.harness.text.figures import Figures


@pytest.mark.parametrize(
    ("source", "summary", "unsupported"),
    [
        ("It cost 1,200,000 dollars.", "It cost $1.2M.", []),
        ("It cost $1.2M.", "It cost 1,200,000 dollars.", []),
        ("It cost £23million.", "It cost 23 million.", []),
        ("Twenty-five came.", "25 came.", []),
        ("There were 425.", "There were about 400.", []),
        ("There were 425.", "There were 400.", ["400"]),
        ("It rose 12%.", "It rose 21%.", ["21%"]),
        ("It was -3 degrees.", "It was 3 degrees.", ["3"]),
        ("Due 2024-03-05.", "Due on 5 March 2024.", []),
        ("Due March 5, 2024.", "Due in 2024.", []),
        ("Due March 5, 2024.", "Due on April 5.", ["April 5"]),
        ("8. Fees\n\nThey are due.", "Fees are due (section 8).", []),
        ("4. Fees are 2%.\n5. Notice is due.", "Fees are 5%.", ["5%"]),
        ("Founded in 1850.", "Founded around 1990.", ["1990"]),
        ("Signed on 3 March.", "Signed on 3 March 2031.", ["3 March 2031"]),
        ("It cost $500,000.", "It cost $1 million.", ["$1 million"]),
        ("收入12万元", "收入12亿元", ["12亿"]),
        ("Es sind 3,5 Prozent.", "Es sind 5,3 Prozent.", ["5,3"]),
        ("It has 1,200,000 users and USD 5m.", "It has 1.2M users and $5 million.", []),
        ("It costs $5-10 million.", "It costs $5 million to $10 million.", []),
        ("Due 03/15/2024 or 2024-04-02T10:00.", "Due March 15, 2024 or 2 April.", []),
        ("It is 5\nmillion by March\n3.", "It is 5 million by 3 March.", []),
        ("One came third.", "### 2. Race\n1 came 3rd.", []),
        ("It is at 3 pm on the twenty-first.", "It is at 3:00 PM on the 21st.", []),
        ("It is on the 21st.", "It is on the twenty-second.", ["twenty-second"]),
        ("Let us meet at 3.", "They meet at 3 pm.", []),
        ("It takes 14 days.", "It takes two weeks, not 14 hours.", ["14 hours"]),
        ("It was 47%.", "It was over 50%, or nearly 50%.", ["50%"]),
        ("Keep it below 35.", "Keep it below 40.", ["40"]),
        ("It rose two point five percent.", "It rose 5%.", ["5%"]),
        ("It costs $5.", "It costs €5, or 5 dollars.", ["€5"]),
        ("It took two and a half years.", "It took 30 months.", []),
        ("The wall is 40m long.", "It is 40 metres long.", []),
        ("Es kostet 1.200,50 Euro.", "It costs €1,200.50.", []),
        ("It is 3, 800 km and 98. 7 per cent.", "It is 3,800 km and 98.7%.", []),
        ("Call 18665550123.", "Call 1-866-555-0123.", []),
        ("it was one twenty over eighty on march fourth", "It was 120/80 on 3/4.", []),
        ("It ran on October 20-21.", "It ended on 21 October, not 22 October.", ["22 October"]),
        ("Due March 6, or else the 9th.", "Due March 9.", []),
        ("It fell in the third quarter.", "It fell in Q3 and Q4.", ["Q4"]),
        ("Boats sail [7].", "1. Boats sail.\n2. 7 of them.", ["7"]),
    ],
)
def test_figures_match_by_value(source, summary, unsupported):
    assert Figures(summary).unsupported_by(Figures(source)) == unsupported


@pytest.mark.parametrize(
    ("evidence", "claim", "respelt"),
    [
        ("It takes 14 days from 17:00.", "Two weeks after 5 pm.", "14 days after 17:00."),
        ("It drew 4,987.", "About 5,000 came.", "4,987 came."),
        ("It is due on 14 March 2031.", "Due in March.", "Due in March."),
        ("It takes 14 days.", "Three weeks.", "Three weeks."),
    ],
)
def test_a_claim_takes_the_spelling_of_its_evidence(evidence, claim, respelt):
    assert Figures(claim).spelt_as_in(Figures(evidence)) == respelt


PIECES = [
    *"0123456789.,-$%٣ MKkbn/:+",
    " May ",
    " pm",
    " one ",
    "twenty ",
    " half ",
    " day",
    "over ",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_a_text_supports_its_own_figures(text):
    assert Figures(text).unsupported_by(Figures(text)) == []
