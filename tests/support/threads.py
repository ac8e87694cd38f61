"""Meetings of four tasks each, whose summaries a judge without a model can check."""

import json
import re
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


def between_tags(label, request):
    found = re.search(
        rf"<{label}-\w+>\n(.*?)\n</{label}-", request["messages"][-1]["content"], re.S
    )
    return found and found[1]


def literal_judge(request):
    """A chat judge's reply, by which a text supports what it holds word for word."""
    text, asked = between_tags("text", request), between_tags("statements", request)
    rows = [(row["id"], row["statement"]) for row in map(json.loads, asked.splitlines())]
    verdicts = [{"id": n, "quote": s if s in text else "", "supported": s in text} for n, s in rows]
    return json.dumps({"verdicts": verdicts})
