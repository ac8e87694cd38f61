"""A suite written in Python. Record its baseline with `sumgate accept suites/test_contracts.py`."""

import re

import sumgate


def key_terms(text: str) -> str:
    """Stands for your application's summarizer: it keeps the sentences about money."""
    sentences = re.split(r"(?<=\.)\s+(?=[A-Z])|\n+", text)
    return " ".join(each for each in sentences if re.search(r"[$£€%]", each))


suite = sumgate.Suite(
    file=__file__,
    documents=["../fixtures/contracts.jsonl", "../fixtures/support_threads.jsonl"],
    summarizers={"key_terms": {"kind": "python", "function": key_terms}},
    gate={
        "fact_recall": [{"max_drop": 0.10}, {"tags": ["contract"], "max_drop": 0.05}],
        "number_precision": {"each_min": 1},
    },
)


def test_key_terms_keeps_the_facts():
    sumgate.assert_no_regression(sumgate.run(suite))
