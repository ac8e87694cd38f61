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
        ("It rose 12%.", "It rose 21%.", ["21"]),
        ("It was -3 degrees.", "It was 3 degrees.", ["3"]),
        ("Due 2024-03-05.", "Due on 5 March 2024.", []),
        ("Due March 5, 2024.", "Due in 2024.", []),
        ("Due March 5, 2024.", "Due on April 5.", ["April 5"]),
        ("8. Fees\n\nThey are due.", "Fees are due (section 8).", []),
        ("4. Fees are 2%.\n5. Notice is due.", "Fees are 5%.", ["5"]),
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
        ("Boats sail [7].", "1. Boats sail.\n2. 7 of them.", ["7"]),
    ],
)
def test_figures_match_by_value(source, summary, unsupported):
    assert Figures(summary).unsupported_by(Figures(source)) == unsupported


@given(st.text("0123456789.,-$%٣ MKkbn") | st.text())
def test_a_text_supports_its_own_figures(text):
    assert Figures(text).unsupported_by(Figures(text)) == []
