"""What the app's pages show of one document."""

from typing import NamedTuple

from sumgate.harness.analysis.cases import Case
from sumgate.harness.records.changes import ItemChange
from sumgate.harness.records.runs import Side
from sumgate.harness.records.scores import Result
from sumgate.reports.cards import Card
from sumgate.reports.items import Said
from sumgate.reports.rendering import Mark
from sumgate.review.doubts import Doubt
from sumgate.review.workspace import OpenRun, Workspace


class Listed(NamedTuple):
    """A fact of a document, with where it comes from."""

    text: str
    kind: str
    """fact, required, forbidden, or derived for one that is not the user's own."""


class DocumentView:
    def __init__(
        self, workspace: Workspace, opened: OpenRun, name: str, summarizer: str, side: Side
    ) -> None:
        self.run, self.name, self.summarizer, self.side = opened.judged, name, summarizer, side
        before, after = opened.sides(workspace.labels, name, summarizer, side)
        self.card = Card(self.run, Case(summarizer, name, before, after, side.against, [], 0))
        self.source = workspace.source_of(self.run, name)
        self.document = workspace.documents.get(name)

    @property
    def other(self) -> str:
        return self.side.against or "the baseline"

    def _rows(self, *, is_own: bool) -> list[Result]:
        return self.card.case.after if is_own else self.card.case.before

    def doubt_about(self, said: Said) -> Doubt | None:
        """The verdict behind a changed item. For a gain, that is the other side's "no"."""
        score, key = said.change.score, said.change.item.id
        own = [i for row in self.card.case.after for i in row.of(score).items if i.id == key]
        is_own = said.kind != "gained" and (
            said.word != "overruled" or any(i.is_overruled for i in own)
        )
        found = [
            (r, i) for r in self._rows(is_own=is_own) for i in r.of(score).items if i.id == key
        ]
        for row, item in sorted(found, key=lambda each: each[1].holds)[:1]:
            if item.can_be_labelled:
                worded = item.model_copy(update={"text": said.change.item.text})
                return Doubt(self.summarizer, self.side, score, row, worded, is_own)
        return None

    def current(self, doubt: Doubt) -> Doubt:
        """With today's label on it, if it has one."""
        rows = (r for r in self._rows(is_own=doubt.is_own) if r.summary == doubt.row.summary)
        item = next(i for row in rows for i in row.of(doubt.score).items if i.id == doubt.item.id)
        return doubt._replace(item=item.model_copy(update={"text": doubt.item.text}))

    def said(self, doubt: Doubt) -> Said:
        """As the judge had it."""
        outcome = {"outcome": doubt.item.judged or doubt.item.outcome, "judged": None}
        change = ItemChange(doubt.score, doubt.item.model_copy(update=outcome), 1, 0, "")
        return Said(change, self.run.scores[doubt.score], self.card.info.characters)

    def find(self, key: str) -> Doubt | None:
        every = (self.doubt_about(said) for said in (*self.card.said, *self.card.overruled))
        return next((doubt for doubt in every if doubt and doubt.key == key), None)

    def source_marks(self, focus: Doubt | None) -> list[Mark]:
        span = focus and self.said(focus).source_span
        return [Mark(*span, "focus")] if span else [] if focus else self.card.source_marks

    def marks(self, row: Result, focus: Doubt | None, *, is_own: bool) -> list[Mark]:
        """With a verdict in focus, only the words that it is about."""
        if focus is None:
            return self.card.marks(row, is_own=is_own)
        is_expected = self.run.scores[focus.score].expected
        items = (item for item in row.of(focus.score).items if item.id == focus.item.id)
        spans = (item.span or (item.evidence_span if is_expected else None) for item in items)
        return [Mark(*span, "focus") for span in spans if span]

    @property
    def facts(self) -> list[Listed]:
        if self.document is None:
            return []
        own = [Listed(f.text, "required" if f.required else "fact") for f in self.document.facts]
        derived = self.card.info.facts if self.card.info.derived_from and not own else ()
        others = [Listed(text, "forbidden") for text in self.document.forbidden]
        return [*own, *others, *(Listed(fact.text, "derived") for fact in derived)]
