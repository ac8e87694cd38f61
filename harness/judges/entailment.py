"""An NLI model's raw opinion of premises and hypotheses. Each is stored, since it is costly."""

from collections.abc import Iterable
from typing import NamedTuple

from sumgate.harness.errors import InputError
from sumgate.harness.models.encoders import Encoder
from sumgate.harness.models.hub import version_of
from sumgate.harness.records.base import Record
from sumgate.harness.runtime import Runtime


class Pair(NamedTuple):
    premise: str
    hypothesis: str


class Entailment(Record):
    entails: float
    contradicts: float = 0


def _label_places(encoder: Encoder, model: str) -> tuple[int, int | None]:
    labels = {name.lower(): int(at) for at, name in encoder.model.config.id2label.items()}
    entails = next((at for name, at in labels.items() if name.startswith("entail")), None)
    if entails is None:
        raise InputError(
            f"{model} is not an NLI model: its labels are {', '.join(labels)}, and none is "
            "`entailment`. Name another, or correct `id2label` in its config.json."
        )
    return entails, next((at for name, at in labels.items() if name.startswith("contra")), None)


def _infer(model: str, exact: bool, pairs: list[Pair], runtime: Runtime) -> list[Entailment]:
    """A pair that is too long is read in windows: each part of the hypothesis needs support."""
    encoder = Encoder.shared(model, "AutoModelForSequenceClassification", runtime, exact=exact)
    entails, contradicts = _label_places(encoder, model)
    room = encoder.pair_room()
    grids = []
    for premise, hypothesis in pairs:
        grid = [[Pair(premise, hypothesis)]]
        if encoder.count(premise) + encoder.count(hypothesis) > room:
            grid = [
                [
                    Pair(window, part)
                    for window in encoder.windows(premise, room - encoder.count(part))
                ]
                for part in encoder.windows(hypothesis, room // 2)
            ]
        grids.append(grid)
    flat = [pair for grid in grids for row in grid for pair in row]
    found = {}
    for at, _, logits in encoder.run([p.premise for p in flat], [p.hypothesis for p in flat]):
        shares = [round(share, 6) for share in logits.softmax(0).tolist()]
        against = 0 if contradicts is None else shares[contradicts]
        found[flat[at]] = Entailment(entails=shares[entails], contradicts=against)

    def strength(opinion: Entailment) -> float:
        return opinion.entails

    return [
        min((max((found[pair] for pair in row), key=strength) for row in grid), key=strength)
        for grid in grids
    ]


async def entailments(
    model: str, exact: bool, pairs: Iterable[Pair], runtime: Runtime
) -> dict[Pair, Entailment]:
    store, version = runtime.store, runtime.shared(("version", model), lambda: version_of(model))
    stored = {pair: store.get(Entailment, (version, exact, pair), fixed=True) for pair in pairs}
    known = {pair: opinion for pair, opinion in stored.items() if opinion}
    if new := [pair for pair in stored if pair not in known]:
        opinions = await runtime.compute(lambda: _infer(model, exact, new, runtime))
        for pair, opinion in zip(new, opinions, strict=True):
            store.put((version, exact, pair), opinion, fixed=True)
            known[pair] = opinion
    return known
