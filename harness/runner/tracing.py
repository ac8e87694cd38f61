"""Where was the fact lost? Asks the judge about each stage that a summary recorded."""

from sumgate.harness.judges.base import Claims, Judge
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.scores import Result
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.sentences import Span, merged
from sumgate.harness.text.words import is_blank

NEVER_SELECTED = "never selected"
DROPPED_FROM_PARTIAL = "dropped from a partial summary"
DROPPED_WHEN_COMBINING = "dropped when combining"
DROPPED_WHEN_WRITING = "dropped when writing the summary"


async def trace_losses(
    result: Result, document: Document, judge: Judge, runtime: Runtime
) -> Result:
    """The result with `lost_at` on each missing fact, as far as its steps can tell."""
    lost = [f for f, v in zip(document.facts, result.facts, strict=False) if not v.supported]
    spans = merged(span for step in result.steps if step.stage != "cluster" for span in step.spans)
    if not (lost and spans) or result.status == "overflow":
        return result

    async def found_in(texts: list[str], facts: list[Fact]) -> set[Fact]:
        if not (texts and facts):
            return set()
        claims = Claims("\n\n".join(texts), [fact.text for fact in facts])
        (verdicts,) = await judge.check([claims], runtime)
        return {fact for fact, verdict in zip(facts, verdicts, strict=True) if verdict.supported}

    text = document.text
    gaps = map(Span, [0, *(span.end for span in spans)], [*(s.start for s in spans), len(text)])
    skipped = [gap for gap in gaps if not is_blank(gap.of(text))]
    # A fact may be stated twice, so one whose place was skipped is still looked for in the rest.
    doubtful = [
        fact
        for fact in lost
        if any(
            fact.position is None or g.start <= fact.position * len(text) < g.end for g in skipped
        )
    ]
    partials = [step.text for step in result.steps if step.stage == "partial"]
    in_partials = await found_in(partials, lost)
    only_selects = all(step.stage == "select" for step in result.steps)
    doubtful = [] if only_selects else [fact for fact in doubtful if fact not in in_partials]
    unread = set(doubtful) - await found_in([span.of(text) for span in spans], doubtful)

    def stage(fact: Fact) -> str:
        if fact in in_partials:
            return DROPPED_WHEN_COMBINING
        if fact in unread or only_selects:
            return NEVER_SELECTED
        return DROPPED_FROM_PARTIAL if partials else DROPPED_WHEN_WRITING

    verdicts = (
        verdict if verdict.supported else verdict.model_copy(update={"lost_at": stage(fact)})
        for fact, verdict in zip(document.facts, result.facts, strict=True)
    )
    return result.model_copy(update={"facts": tuple(verdicts)})
