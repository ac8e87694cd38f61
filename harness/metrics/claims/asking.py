"""Asks the other summaries about each claim first, and the source only about the rest."""

from collections.abc import Sequence

from sumgate.harness.execution.context import Context
from sumgate.harness.judges.base import Judge, SupportQuestion
from sumgate.harness.metrics.claims.reading import Pool, Side, Weighed
from sumgate.harness.records.scores import Item


async def _ask(
    texts: Sequence[tuple[str, list[Weighed]]], judge: Judge, context: Context, *, of_source: bool
) -> list[dict[str, Item]]:
    """For each text, the answers by the claim's words."""
    worded = [list(dict.fromkeys(each.claim.text for each in claims)) for _, claims in texts]
    batch = [
        SupportQuestion(text, statements, strict=of_source, paired=True)
        for (text, _), statements in zip(texts, worded, strict=True)
        if statements
    ]
    answers = iter(await judge.check(batch, context) if batch else ())
    return [dict(zip(own, next(answers), strict=True)) if own else {} for own in worded]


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
    sides = [(side, _still_open(pool, side)) for pool in pools for side in pool.sides]
    texts = [(side.summary, claims) for side, claims in sides]
    answers = await _ask(texts, judge, context, of_source=False)
    for (side, claims), found in zip(sides, answers, strict=True):
        for each in claims:
            each.echoes[side] = found[each.claim.text]
    texts = [(pool.source, _unshared(pool)) for pool in pools]
    answers = await _ask(texts, judge, context, of_source=True)
    for (_, claims), found in zip(texts, answers, strict=True):
        for each in claims:
            each.in_source = found[each.claim.text]
