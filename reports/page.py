"""report.html: one file that loads nothing."""

import base64
import hashlib
from collections import Counter
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment

from sumgate.harness.analysis.leaderboard import quality_scores
from sumgate.harness.analysis.setting_changes import flattened
from sumgate.harness.analysis.slicing import slices
from sumgate.harness.analysis.trends import Trends
from sumgate.harness.basics.progress import plural, some_of
from sumgate.harness.gate.accept import can_be_accepted
from sumgate.harness.records.series import info_of, number
from sumgate.reports import templating, wording
from sumgate.reports.axes import Axis
from sumgate.reports.cards import FILTERS, Card, fault_marks
from sumgate.reports.charts import scatters, trend_charts
from sumgate.reports.console import accept_hint, signed
from sumgate.reports.findings import Findings
from sumgate.reports.gauges import gauges
from sumgate.reports.items import counted, plural_of
from sumgate.reports.lineups import lineups
from sumgate.reports.marking import diff_rows
from sumgate.reports.printable import clipped, printable
from sumgate.reports.rendering import plain_html, summary_html
from sumgate.reports.steps import cluster_plot, stretches
from sumgate.reports.value_moves import value_moves

MOST_CARDS = 200
# Long summaries and many steps end the list earlier.
MOST_CARD_CHARACTERS = 2_000_000


def anchor_of(document: str) -> str:
    return f"doc={quote(document, safe='')}"


_HELPERS: list[Any] = [
    *(anchor_of, summary_html, plain_html, fault_marks, info_of),
    *(number, signed, plural, some_of, clipped, flattened, accept_hint, counted, plural_of),
    *(gauges, diff_rows, cluster_plot, stretches, scatters, slices, trend_charts, Axis),
    *(wording.verdict_word, wording.change_of, can_be_accepted, wording.mean_text),
    *(wording.dollars, wording.duration, wording.p_value, wording.consequence),
    *(wording.judging_sentences, value_moves),
]


@cache
def page_environment() -> Environment:
    environment = templating.environment()
    environment.globals |= {helper.__name__: helper for helper in _HELPERS}
    return environment


def headline_scores(findings: Findings) -> list[str]:
    """The two that a document's line shows."""
    run = findings.run
    failing = [check.score for check in findings.checks if check.outcome == "fail"]
    distinct = [score for score in quality_scores(run) if not run.scores[score].part_of]
    ordered = dict.fromkeys([*failing, *distinct, *run.scores])
    return [score for score in ordered if score in run.scores][:2]


def _cards(findings: Findings) -> list[tuple[Card, str]]:
    run, headline = findings.run, headline_scores(findings)
    render = page_environment().get_template("card.html.j2").module.card  # type: ignore[attr-defined]
    cards, size = list[tuple[Card, str]](), 0
    linked: set[str] = set()
    for place, case in enumerate(findings.cases[:MOST_CARDS], 1):
        card = Card(run, case)
        cards.append((card, render(card, place, headline, case.document not in linked)))
        linked.add(case.document)
        if (size := size + len(cards[-1][1])) > MOST_CARD_CHARACTERS:
            break
    return cards


def asset(*names: str) -> str:
    return "".join((templating.TEMPLATES / name).read_text("utf-8") for name in names)


def script_source() -> str:
    """The page's one script, as a content security policy names it."""
    hashed = hashlib.sha256(asset("filter.js").encode()).digest()
    return f"'sha256-{base64.b64encode(hashed).decode()}'"


def report_html(findings: Findings, trends: Trends | None = None, positions: str = "") -> str:
    """`positions` is trusted HTML."""
    run, cards, script = findings.run, _cards(findings), asset("filter.js")
    flags = Counter(flag for card, _ in cards for flag in card.flags)
    generated = any({"generated", "planted"} & {*info.tags} for info in run.documents.values())
    page = page_environment().get_template("report.html.j2")
    return printable(
        page.render(
            run=run,
            findings=findings,
            standings=findings.standings,
            expenses=[score for score, info in run.scores.items() if info.is_expense],
            cards=cards,
            filters=[(flag, label, flags[flag]) for flag, label in FILTERS.items() if flags[flag]],
            tags=sorted({tag for card, _ in cards for tag in card.info.tags}),
            trends=trends,
            lineups=lineups(findings.standings),
            positions=positions,
            positions_first=generated and not run.gate,
            style=asset("theme.css", "report.css", "documents.css"),
            script=script,
            script_source=script_source(),
        )
    )
