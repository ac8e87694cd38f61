"""Local transformer encoders that read their whole input, in batches of similar length."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from sumgate.harness.basics.progress import reporter
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.hub import version_of
from sumgate.harness.models.local.direct import Inputs
from sumgate.harness.models.local.networks import Head, Network, load_network
from sumgate.harness.text.chunks import chunk_texts

_BATCH_TOKENS = 1024


class Encoder:
    """Use it on the runtime's own thread only."""

    def __init__(self, network: Network, runtime: Runtime) -> None:
        self.tokenizer, self._forward, self.limit, self.labels = network
        self._runtime = runtime

    @classmethod
    def shared(
        cls, name: str, head: Head, runtime: Runtime, exact: bool = True, depth: int | None = None
    ) -> "Encoder":
        def make() -> Encoder:
            load = partial(load_network, name, head, runtime.pool.device, exact, depth)
            key = (Encoder.__name__, version_of(name), head, exact, depth)
            return cls(runtime.pool.get(key, load), runtime)

        return runtime.shared((Encoder.__name__, name, head, exact, depth), make)

    def count(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def room(self, *, pair: bool = False) -> int:
        return int(self.limit - self.tokenizer.num_special_tokens_to_add(pair))

    def windows(self, text: str, size: int | None = None) -> list[str]:
        return chunk_texts(text, size or self.room(), self.count)

    def run(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[int, Any, Any]]:
        """For each text or pair, in any order: its index, its encoding and the model's output."""
        encodings = self.tokenizer.encode_batch(list(texts))
        inputs = {
            "input_ids": [encoding.ids for encoding in encodings],
            "token_type_ids": [encoding.type_ids for encoding in encodings],
        }
        for at, output in self.run_encoded(inputs):
            yield at, encodings[at], output

    def run_encoded(self, inputs: Inputs) -> Iterator[tuple[int, Any]]:
        import torch

        lengths = list(map(len, inputs["input_ids"]))
        total, order = sum(lengths), sorted(range(len(lengths)), key=lambda at: -lengths[at])
        while order:
            self._runtime.stop_if_closing()
            size = max(1, _BATCH_TOKENS // lengths[order[0]])
            batch, order = order[:size], order[size:]
            with torch.inference_mode():
                outputs = self._forward(
                    {k: [rows[at] for at in batch] for k, rows in inputs.items()}
                )
            reporter()(sum(lengths[at] for at in batch) / total)
            yield from zip(batch, outputs, strict=True)
