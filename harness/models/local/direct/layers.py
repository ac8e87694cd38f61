"""What BERT and DeBERTa share. A batch's tokens lie end to end, so no layer sees padding."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from sumgate.harness.models.local.speedups import fastest_linear

Operation = Callable[[Tensor], Tensor]


class Parts:
    """Builds a network's steps from its weights, by their names."""

    def __init__(self, weights: Mapping[str, Tensor], config: Mapping[str, Any]) -> None:
        self.weights, self._epsilon = weights, config["layer_norm_eps"]

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"].float()

    def linear(self, name: str, *, exact: bool = True) -> Operation:
        return fastest_linear(*self._pair(name), exact=exact)

    def norm(self, name: str) -> Operation:
        weight, bias = self._pair(name)
        settings = {"weight": weight.float(), "bias": bias, "eps": self._epsilon}
        return partial(functional.layer_norm, normalized_shape=weight.shape, **settings)

    def table(self, name: str) -> Callable[[Sequence[Sequence[int]]], Tensor]:
        """Only the rows that are looked up become float32: a vocabulary can take 500 MB."""
        rows = self.weights[f"{name}.weight"]
        return lambda texts: rows[torch.tensor([*chain(*texts)], device=rows.device)].float()


class Layer:
    """One block, but for its attention. Its names are the same in every architecture here."""

    def __init__(self, parts: Parts, number: int, suffix: str = "", *, exact: bool = True) -> None:
        def linear(name: str) -> Operation:
            return parts.linear(f"encoder.layer.{number}.{name}", exact=exact)

        self.query, self.key, self.value = (
            linear(f"attention.self.{name}{suffix}") for name in ("query", "key", "value")
        )
        self._mix, self._widen, self._narrow = (
            linear(f"{name}.dense") for name in ("attention.output", "intermediate", "output")
        )
        self._norms = [
            parts.norm(f"encoder.layer.{number}.{name}.LayerNorm")
            for name in ("attention.output", "output")
        ]

    def finish(self, states: Tensor, contexts: Sequence[Tensor]) -> Tensor:
        """The next states, from what each text's heads attended to."""
        attended = torch.cat(list(contexts), 1).movedim(0, 1).flatten(1)
        states = self._norms[0](states + self._mix(attended))
        return self._norms[1](states + self._narrow(functional.gelu(self._widen(states))))


def by_head(vectors: Tensor, heads: int) -> Tensor:
    """From (tokens, width) to (heads, tokens, width of a head)."""
    return torch.unflatten(vectors, -1, (heads, -1)).movedim(-2, 0).contiguous()
