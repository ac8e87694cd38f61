"""A reviewer's label, which overrules the judge for one statement about one summary."""

from pydantic import Field

from sumgate.harness.basics.record import Record, digest
from sumgate.harness.text.typography import one_line

HASH_PREFIX = "sha256:"
_LONGEST_EXAMPLE = 1500
LabelKey = tuple[str, str, str, str]


def summary_hash(summary: str) -> str:
    """A spreadsheet may change the spacing of a summary, which is then still the same."""
    return summary if summary.startswith(HASH_PREFIX) else HASH_PREFIX + digest(summary.split())


def label_key(document: str, score: str, summary: str, statement: str) -> LabelKey:
    return document, score, summary_hash(summary), one_line(statement).casefold().rstrip(".")


class Label(Record):
    document: str = Field(min_length=1)
    score: str = Field(min_length=1)
    summary: str
    """Its text, or its hash."""
    statement: str = Field(min_length=1)
    supported: bool
    """The summary has the fact or the other side's claim, the source has the claim, or the
    criterion is met."""
    note: str = ""

    @property
    def key(self) -> LabelKey:
        return label_key(self.document, self.score, self.summary, self.statement)

    @property
    def as_example(self) -> str:
        has_text = not self.summary.startswith(HASH_PREFIX)
        parts = [self.statement, self.note and f"The reviewer's note: {self.note}"]
        parts += [f"The summary was: {self.summary[:_LONGEST_EXAMPLE]}"] if has_text else []
        return " | ".join(filter(None, parts))
