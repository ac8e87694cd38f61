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
        ("Boats sail [7].", "1. Boats sail.\n2. 7 of them.", ["7"]),
    ],
)
def test_figures_match_by_value(source, summary, unsupported):
    assert Figures(summary).unsupported_by(Figures(source)) == unsupported


@given(st.text("0123456789.,-$%٣ MKkbn") | st.text())
def test_a_text_supports_its_own_figures(text):
    assert Figures(text).unsupported_by(Figures(text)) == []
