"""The app's pages. Each is worked out from the run and the labels as they are now."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from sumgate.harness.basics.errors import InputError
from sumgate.harness.records.runs import Side
from sumgate.reports.cards import Card
from sumgate.reports.page import asset, headline_scores, page_environment, report_html
from sumgate.reports.positions import position_section
from sumgate.reports.printable import printable
from sumgate.review.views import DocumentView
from sumgate.review.workspace import OpenRun, Workspace

Given = Mapping[str, str]
_DOCUMENTS_A_PAGE = 50


def link(path: str, **query: object) -> str:
    return f"{path}?{urlencode({k: v for k, v in query.items() if v not in (None, '')})}".rstrip(
        "?"
    )


def go_to(path: str, **query: object) -> Response:
    return RedirectResponse(link(path, **query), 303)


def number_in(given: Given, name: str) -> int:
    text = given.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0


def view_of(workspace: Workspace, opened: OpenRun, given: Given) -> DocumentView:
    run, name = opened.judged, given.get("id", "")
    summarizer = given.get("summarizer") or next(iter(run.summarizers))
    side = Side(against=given.get("against") or None)
    if name not in run.documents or not {summarizer, side.against or summarizer} <= {
        *run.summarizers
    }:
        raise InputError("This run has no such document or summarizer. Run the suite again.")
    return DocumentView(workspace, opened, name, summarizer, side)


class Pages:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def render(self, name: str, given: Given, status: int = 200, **values: Any) -> Response:
        template = page_environment().get_template(f"review/{name}.html.j2")
        shared = {"suite": self._workspace.suite, "link": link, "page": name, "given": given}
        return HTMLResponse(printable(template.render({"run": None} | shared | values)), status)

    def _open(self, given: Given) -> OpenRun:
        return self._workspace.open(given.get("run"))

    def home(self, given: Given) -> Response:
        if "run" not in given and (stored := self._workspace.slow_to_open()):
            response = self.render("opening", given, stored=stored)
            response.headers["Refresh"] = f"0; url={link('/', run=stored.id)}"
            return response
        opened, labels = self._open(given), self._workspace.labels
        findings = opened.findings(labels)
        return self.render("home", given, run=findings.run, findings=findings)

    def verdict(self, given: Given) -> Response:
        """The strip at the top of a page, which the page fetches so that it need not wait."""
        findings = self._open(given).findings(self._workspace.labels)
        return self.render("strip", given, run=findings.run, findings=findings)

    def verdicts(self, given: Given) -> Response:
        opened, labels = self._open(given), self._workspace.labels
        doubts, run = opened.doubts, opened.judged
        labelled = {label.key for label in labels}
        documents = {label.document for label in labels}
        done = {
            at
            for at, doubt in enumerate(doubts)
            if doubt.row.document in documents and doubt.label(run, agrees=True).key in labelled
        }
        first_open = next((at for at in range(len(doubts)) if at not in done), len(doubts))
        at = min(number_in(given, "at"), len(doubts)) if "at" in given else first_open
        values: dict[str, Any] = {"at": at, "total": len(doubts), "done": len(done), "view": None}
        if doubt := next(iter(doubts[at:]), None):
            view = DocumentView(
                self._workspace, opened, doubt.row.document, doubt.summarizer, doubt.side
            )
            values |= {"view": view, "doubt": view.current(doubt)}
        return self.render("verdicts", given, run=run, **values)

    def documents(self, given: Given) -> Response:
        findings = self._open(given).findings(self._workspace.labels)
        words, run = given.get("words", "").casefold().split(), findings.run
        cases = [
            case
            for case in findings.cases
            if all(w in f"{case.document} {case.after[0].summary}".casefold() for w in words)
        ]
        start = number_in(given, "start")
        return self.render(
            "documents",
            given,
            run=run,
            cards=[Card(run, case) for case in cases[start : start + _DOCUMENTS_A_PAGE]],
            headline=headline_scores(findings),
            start=start,
            step=_DOCUMENTS_A_PAGE,
            total=len(cases),
        )

    def document(self, given: Given) -> Response:
        view = view_of(self._workspace, self._open(given), given)
        return self.render("document", given, run=view.run, view=view)

    def runs(self, given: Given) -> Response:
        return self.render("runs", given, history=self._workspace.history())

    def report(self, given: Given) -> Response:
        findings = self._open(given).findings(self._workspace.labels)
        return HTMLResponse(report_html(findings, positions=position_section(findings.run)))

    def new_document(self, given: Given) -> Response:
        columns = self._workspace.suite.columns_used.keys() - {"id", "tags"}
        return self.render("new_document", given, columns=sorted(columns))

    def style(self, given: Given) -> Response:
        names = "theme.css", "report.css", "documents.css", "review/review.css"
        return Response(asset(*names), media_type="text/css")

    def script(self, given: Given) -> Response:
        return Response(asset("review/review.js"), media_type="text/javascript")
