"""Meetings of four tasks each, whose summaries a judge without a model can check."""

from pathlib import Path

import yaml

from support.samples import ExactJudge, write_rows

OWNERS = ("Ann", "Bob", "Cyd", "Dov")
TASKS = (
    "paint the north fence",
    "order blue roof tiles",
    "mend the kitchen pump",
    "sell old garden tools",
)
DAYS = ("Monday", "Tuesday", "Wednesday", "Friday")
CLAIMS = [
    f"{owner} will {task} by {day}." for owner, task, day in zip(OWNERS, TASKS, DAYS, strict=True)
]
INVENTION = "Eve will buy a red tractor."
# It is true, in words that the source does not have, so a literal judge takes it for an error.
PARAPHRASE = "Ann will coat the upper railing."
ON_CLAIMS = {
    "claim_recall": {"max_drop": 0.15},
    "claim_precision": {"max_drop": 0.1, "tolerance": 0.01},
}


def meetings(count=24):
    return [
        {"id": f"m{n}", "text": f"This is meeting {n}. {' '.join(CLAIMS)}"} for n in range(count)
    ]


def listed(claims):
    return "## Next steps\n" + "\n".join(f"- {claim}" for claim in claims)


def suite_of(summary, rows=None, **settings):
    """`summary` is the text for every document, or a function of a document's number."""
    rows = rows or meetings()
    made = summary if callable(summary) else lambda _: summary
    summaries = [{"id": row["id"], "summary": made(n)} for n, row in enumerate(rows)]
    ours = {"kind": "recorded", "path": write_rows("summaries.jsonl", summaries)}
    suite = {"documents": write_rows("meetings.jsonl", rows), "summarizers": {"ours": ours}}
    return suite | {"judge": ExactJudge(), "gate": "standard"} | settings


def suite_file(summary, judge, rows=None, **settings):
    Path("team.suite.yaml").write_text(
        yaml.safe_dump(suite_of(summary, rows, judge=judge, **settings))
    )
    return "team.suite.yaml"
