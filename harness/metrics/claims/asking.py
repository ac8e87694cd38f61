"""Asks the other summaries about each claim first, and the source only about the rest."""

from collections.abc import Sequence

from sumgate.harness.basics.progress import portion
from sumgate.harness.execution.context import Context
from sumgate.harness.judges.base import Judge, SupportQuestion
from sumgate.harness.metrics.claims.reading import Pool, Side, Weighed
from sumgate.harness.records.scores import Item


def _question(pool: Pool, side: Side | None, claims: list[Weighed]) -> SupportQuestion:
    """Of one summary or, with none, of the source."""
    distinct = {each.claim.text: each for each in claims}
    examples = pool.sample.examples_for("claim_recall" if side else "claim_precision")
    if side:
        return SupportQuestion(side.summary, [*distinct], paired=True, examples=examples)
    others = [
        "\n".join(f"- {theirs.claim.text}" for other in each.echoes for theirs in other.claims)
        for each in distinct.values()
    ]
    return SupportQuestion(pool.source, [*distinct], True, True, others, examples)


async def _ask(
    wanted: Sequence[tuple[Pool, Side | None, list[Weighed]]], judge: Judge, context: Context
) -> None:
    if not (asked := [each for each in wanted if each[2]]):
        return
    batch = [_question(*each) for each in asked]
    # A document is one task, and each of its two rounds about half of that.
    with portion(len({id(pool) for pool, *_ in asked}) / 2 / len(batch)):
        answers = await judge.check(batch, context)
    for (_, side, claims), question, items in zip(asked, batch, answers, strict=True):
        found = dict(zip(question.statements, items, strict=True))
        for each in claims:
            if side:
                each.echoes[side] = found[each.claim.text]
            else:
                each.in_source = found[each.claim.text]


def _still_open(pool: Pool, side: Side) -> list[Weighed]:
    """The other sides' claims that this one does not make in the very same words."""
    found = []
    for each in (each for other in pool.others(side) for each in other.claims):
        if same := side.same_as(each.claim):
            each.echoes[side] = Item(
                text=each.claim.text,
                outcome="supported",
                confidence=1,
                evidence=same.text,
                evidence_span=same.span,
            )
        else:
            found.append(each)
    return found


def _unshared(pool: Pool) -> list[Weighed]:
    claims = (each for side in pool.sides for each in side.claims)
    return [each for each in claims if not any(echo.holds for echo in each.echoes.values())]


async def judge_claims(pools: Sequence[Pool], judge: Judge, context: Context) -> None:
    """Fills in each claim's `echoes` and `in_source`."""
    sides = [(pool, side, _still_open(pool, side)) for pool in pools for side in pool.sides]
    await _ask(sides, judge, context)
    await _ask([(pool, None, _unshared(pool)) for pool in pools], judge, context)
