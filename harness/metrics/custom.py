"""A user's own score: a function of the summary and its document."""

import inspect
import math
from collections.abc import Sequence
from numbers import Real
from typing import ClassVar, Literal

import numpy as np

from sumgate.harness.importing import UserFunction, describe_code
from sumgate.harness.metrics.base import Metric, Sample, scored
from sumgate.harness.privacy import describe_exception
from sumgate.harness.records.scores import Scored, ScoreInfo
from sumgate.harness.runtime import Runtime


class FunctionMetric(Metric):
    """`function(summary, document)` gives a number, or None where the score does not apply."""

    zero_when_empty: ClassVar[bool] = False
    name: str
    function: UserFunction
    higher_is_better: bool = True

    @property
    def scores(self) -> dict[str, ScoreInfo]:
        info = ScoreInfo(higher_is_better=self.higher_is_better, lowest=None, highest=None)
        return {self.name: info}

    @property
    def signature(self) -> str:
        return f"{self.name}|{describe_code(self.function)}"

    @property
    def reuse(self) -> Literal["never"]:
        return "never"

    @property
    def fixed(self) -> bool:
        return False  # the function may call code that its module's hash does not cover

    async def score(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        parameters = inspect.signature(self.function).parameters.values()
        wants_document = sum(each.default is each.empty for each in parameters) > 1
        return [await self._call(sample, wants_document) for sample in samples]

    async def _call(self, sample: Sample, wants_document: bool) -> Scored:
        try:
            value = self.function(sample.summary, *([sample.document] if wants_document else []))
            value = await value if inspect.isawaitable(value) else value
        except (Exception, SystemExit) as error:
            cause = describe_exception(error, (sample.summary, sample.document.text))
            return Scored.without([self.name], f"its function raised {cause}", "errors")
        if value is None:
            return scored(**{self.name: "its function returned None"})
        if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
            cause = f"its function returned a {type(value).__name__} that is not a finite number"
            return Scored.without([self.name], cause, "errors")
        return scored(**{self.name: float(value)})
