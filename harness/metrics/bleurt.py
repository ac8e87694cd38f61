"""BLEURT, or any model that gives one number for a reference and a candidate."""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from sumgate.harness.basics.errors import InputError
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.metrics.base import NO_REFERENCE, LocalMetric, Sample, scored
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.models.local.encoders import Encoder
from sumgate.harness.models.local.languages import cannot_read
from sumgate.harness.records.scores import Scored, ScoreInfo


class Bleurt(LocalMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {"bleurt": ScoreInfo(lowest=None, highest=None)}
    extra: ClassVar[str | None] = "local"
    model: LocalModel = "Elron/bleurt-base-512"

    @property
    def signature(self) -> str:
        return f"bleurt|{model_label(self.model)}|v:2"

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.references:
            return NO_REFERENCE
        instead = "a conversion of BLEURT-20"
        return cannot_read(self.model, instead, sample.summary, *sample.references)

    def compute(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        encoder = Encoder.shared(self.model, "AutoModelForSequenceClassification", runtime)
        if len(encoder.labels) != 1:
            raise InputError(f"`bleurt` needs a model with one output, and {self.model} has more.")
        return [
            scored(bleurt=max(_rate(encoder, text, sample.summary) for text in sample.references))
            for sample in samples
        ]


def _rate(encoder: Encoder, reference: str, summary: str) -> float:
    """Texts too long for the model are walked side by side in windows, and the ratings averaged."""
    room = encoder.room(pair=True)
    sides = [[reference], [summary]]
    if encoder.count(reference) + encoder.count(summary) > room:
        sides = [encoder.windows(text, room // 2) for text in (reference, summary)]
    steps = max(map(len, sides))
    wanted, written = ([side[at * len(side) // steps] for at in range(steps)] for side in sides)
    pairs = list(zip(wanted, written, strict=True))
    return fmean(float(output[0]) for _, _, output in encoder.run(pairs))
