"""What the app's pages show of one document."""

from typing import NamedTuple

from sumgate.harness.analysis.cases import Case
from sumgate.harness.records.changes import ItemChange
from sumgate.harness.records.curation import curated
from sumgate.harness.records.documents import Fact
from sumgate.harness.records.labels import HASH_PREFIX, summary_hash
from sumgate.harness.records.runs import Side
from sumgate.harness.records.scores import Result
from sumgate.reports.cards import Card
from sumgate.reports.items import Said
from sumgate.reports.rendering import Mark
from sumgate.review.doubts import Doubt
from sumgate.review.workspace import OpenRun, Workspace


class Listed(NamedTuple):
    """A fact of a document, as a reviewer may change it."""

    fact: Fact
    key: str
    """The text of the curated row that changes it."""

    @property
    def role(self) -> str:
        return "forbidden" if self.fact.forbidden else "required" if self.fact.required else "fact"


class DocumentView:
    def __init__(
        self, workspace: Workspace, opened: OpenRun, name: str, summarizer: str, side: Side
    ) -> None:
        self.run, self.name, self.summarizer, self.side = opened.judged, name, summarizer, side
        before, after = opened.sides(workspace.labels, name, summarizer, side)
        self.card = Card(self.run, Case(summarizer, name, before, after, side.against, [], 0))
        self.source = workspace.source_of(self.run, name)
        self.document = workspace.documents.get(name)
        self._changes = workspace.suite.curated_facts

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
        return Said(change, self.run.scores, self.card.info.characters)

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
        own = [Listed(fact, fact.text) for fact in self.document.facts]
        own += [Listed(Fact(text=text, forbidden=True), text) for text in self.document.forbidden]
        changes = [each for each in self._changes.read() if each.text.startswith(HASH_PREFIX)]
        for fact in self.card.info.derived if self.source == self.document.text else ():
            alone = self.document.model_copy(update={"facts": (fact,)})
            changed = curated([alone], changes)[0].facts
            is_adopted = any(each.fact.text == fact.text for each in own)
            own += [Listed(each, summary_hash(fact.text)) for each in changed if not is_adopted]
        return own
