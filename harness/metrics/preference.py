"""`preference`: which of two summaries a chat judge prefers, apart from their length."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import AfterValidator, Field

from sumgate.harness.basics.record import digest
from sumgate.harness.execution.context import Context
from sumgate.harness.judges.base import Choice, ChoiceQuestion, Judge, require_answers
from sumgate.harness.judges.chat.choice import USUAL_STANDARD
from sumgate.harness.metrics.base import PairedMetric, SamplePair, SidesMeasured
from sumgate.harness.records.scores import Scored, ScoreInfo
from sumgate.harness.text.words import count_words

ADJUSTED, RAW = "preference", "preference_raw"
_FEWEST_PAIRS_TO_FIT = 8


def _length_features(pair: SamplePair) -> list[float]:
    """Which side is longer, as a judge might count, and by how much."""
    first, second = (each.summary for each in pair)
    words = count_words(first), count_words(second)
    by_how_much = np.tanh(4 * np.log((words[0] + 1) / (words[1] + 1)))
    return [np.sign(len(first) - len(second)), np.sign(words[0] - words[1]), by_how_much]


def at_equal_length(leads: Sequence[float], pairs: Sequence[SamplePair]) -> list[float]:
    """What is left of each lead after a least-squares fit on the lengths.

    The fit has no constant, so length explains all that it can, and swapping the sides only
    changes the signs. Only a liking for the longer text is taken out: if that one loses, the
    judge had another reason.
    """
    from scipy.optimize import nnls

    features = np.array(list(map(_length_features, pairs)))
    features = features if len(pairs) >= _FEWEST_PAIRS_TO_FIT else features[:, :1]
    left = np.array(leads) - features @ nnls(features, np.array(leads))[0]
    return [round(each, 6) + 0.0 for each in np.clip(left, -1, 1).tolist()]


class Preference(PairedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {
        ADJUSTED: ScoreInfo(
            unadjusted=RAW,
            meaning="How often the judge prefers this side, at equal length. 0.5 is a tie.",
        ),
        RAW: ScoreInfo(
            part_of=ADJUSTED, meaning="How often the judge prefers this side, whatever its length."
        ),
    }
    main_option: ClassVar[str] = "better"
    better: str = Field(default=USUAL_STANDARD, description="What makes a summary the better one.")
    judge: Annotated[Judge, AfterValidator(lambda judge: require_answers(judge, "choose"))]

    @property
    def signature(self) -> str:
        return f"{ADJUSTED}|better:{digest(self.better)[:8]}|v:1"

    async def score(
        self, pairs: Sequence[SamplePair], context: Context
    ) -> list[tuple[Scored, Scored]]:
        batch = [
            ChoiceQuestion(first.document.text, first.summary, second.summary, self.better)
            for first, second in pairs
        ]
        return [(_scored(c, 1), _scored(c, -1)) for c in await self.judge.choose(batch, context)]

    def adjusted(
        self, pairs: Sequence[SamplePair], found: Sequence[SidesMeasured]
    ) -> list[SidesMeasured]:
        values = {at: v for at, sides in enumerate(found) if (v := sides[0][RAW].value) is not None}
        if not values:
            return list(found)
        leads = at_equal_length([2 * v - 1 for v in values.values()], [pairs[at] for at in values])
        adjusted = list(found)
        for at, lead in zip(values, leads, strict=True):
            adjusted[at] = [
                side | {ADJUSTED: replace(side[ADJUSTED], value=(1 + sign * lead) / 2)}
                for side, sign in zip(found[at], (1, -1), strict=True)
            ]
        return adjusted


def _scored(choice: Choice, sign: int) -> Scored:
    # The judge saw the first summary as A, and the second as B.
    note = (
        f"This is summary {'A' if sign > 0 else 'B'}. {choice.reason}"
        if choice.lead
        else choice.reason
    )
    value = (1 + sign * choice.lead) / 2
    return Scored(scores={ADJUSTED: value, RAW: value}, notes={ADJUSTED: note} if note else {})
