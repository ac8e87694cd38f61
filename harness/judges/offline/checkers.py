"""How each kind of checking model takes a premise and a claim, and how its answer is read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.lazy_regex import lazy_regex
from sumgate.harness.basics.record import Record
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.hub import loading, settings_of
from sumgate.harness.models.local.encoders import Encoder
from sumgate.harness.models.local.networks import Head, labels_of

_SUPPORTS = lazy_regex(r"entail|support|consistent|faithful|factual|grounded|true|yes")
_UNNAMED = lazy_regex(r"(?:label_)?[01]")
_T5_PREFIX = "predict: "


class Pair(NamedTuple):
    premise: str
    hypothesis: str


class Entailment(Record):
    entails: float
    contradicts: float = 0
    """Only a model with a label for it can tell this from "not stated"."""


class CheckingModel:
    """An NLI model takes a pair. MiniCheck's take one text, with an end token before the claim."""

    def __init__(self, model: str, exact: bool, runtime: Runtime) -> None:
        with loading(model, quietly=True):
            config = settings_of(model, "config.json")
        self._writes = "T5ForConditionalGeneration" in (config.get("architectures") or ())
        labels = [label.lower() for label in labels_of(config)]
        self._joins = self._writes or (len(labels) == 2 and all(map(_UNNAMED.fullmatch, labels)))
        named = (at for at, name in enumerate(labels) if _SUPPORTS.match(name))
        if (supports := 1 if self._joins else next(named, None)) is None:
            raise InputError(
                f"{model} is not an NLI model or a fact checker: its labels are "
                f"{', '.join(labels)}, and none is `entailment` or `supported`. Name another, "
                "or correct `id2label` in its config.json."
            )
        self._supports = supports
        self._against = next((at for at, name in enumerate(labels) if "contradict" in name), None)
        head: Head = (
            "AutoModelForSeq2SeqLM" if self._writes else "AutoModelForSequenceClassification"
        )
        self._encoder = Encoder.shared(model, head, runtime, exact)

    def _logits(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, Any]]:
        if not self._joins:
            return ((at, logits) for at, _, logits in self._encoder.run(pairs))
        # Joined as tokens, since an end token that is typed in a user's text must stay text.
        encode, rows = self._encoder.tokenizer.encode, []
        for premise, hypothesis in pairs:
            start = encode(_T5_PREFIX * self._writes + premise).ids
            rows.append([*start, *encode(hypothesis, add_special_tokens=False).ids, start[-1]])
        return self._encoder.run_encoded({"input_ids": rows})

    def _ask(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Entailment]]:
        digits = [self._encoder.tokenizer.encode(digit).ids[0] for digit in "01"]
        for at, logits in self._logits(pairs):
            answers = logits[0, digits] if self._writes else logits
            shares = [round(share, 6) for share in answers.softmax(0).tolist()]
            against = 0 if self._against is None else shares[self._against]
            yield pairs[at], Entailment(entails=shares[self._supports], contradicts=against)

    def _windows(self, pair: Pair) -> list[list[Pair]]:
        encoder = self._encoder
        room = encoder.room(pair=True) - encoder.count(_T5_PREFIX * self._writes)
        if sum(map(encoder.count, pair)) <= room:
            return [[pair]]
        return [
            [Pair(each, part) for each in encoder.windows(pair.premise, room - encoder.count(part))]
            for part in encoder.windows(pair.hypothesis, room // 2)
        ]

    def check(self, pairs: Sequence[Pair]) -> list[Entailment]:
        """A pair that is too long is read in windows: each part of the claim needs support."""
        grids = list(map(self._windows, pairs))
        found = dict(self._ask([pair for grid in grids for row in grid for pair in row]))

        def strength(opinion: Entailment) -> float:
            return opinion.entails

        return [
            min((max((found[pair] for pair in row), key=strength) for row in grid), key=strength)
            for grid in grids
        ]
