"""Text embeddings of any length: a long text is the weighted mean of its windows."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from sumgate.harness.basics.progress import portion
from sumgate.harness.basics.record import Record
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.models.local.languages import cannot_read
from sumgate.harness.models.local.sentence_models import SentenceModel, sentence_model
from sumgate.harness.text.chunks import chunk_texts

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REMEMBERED_TEXTS = 100_000
_TEXTS_AT_ONCE = 256


class Embedder(Record):
    model: LocalModel = "sentence-transformers/all-MiniLM-L6-v2"
    prefix: str | None = Field(
        default=None, description='Put before every text. For nomic\'s models: "clustering: ".'
    )
    trust_remote_code: bool = Field(default=False, description="Run the model's own code.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str) else value

    @property
    def applied_prefix(self) -> str:
        needed = "clustering: " if "nomic-embed" in self.model else ""
        return needed if self.prefix is None else self.prefix

    @property
    def label(self) -> str:
        prefix = f"+{self.applied_prefix.strip()}" if self.applied_prefix else ""
        return model_label(self.model) + prefix

    def cannot_read(self, *texts: str) -> str | None:
        return cannot_read(self.model, MULTILINGUAL, *texts)

    def embed(self, texts: Sequence[str], runtime: Runtime) -> NDArray[np.float32]:
        """A unit vector a text. Call it on the runtime's own thread."""
        return self.timed_embedding(texts, runtime)[0]

    def timed_embedding(
        self, texts: Sequence[str], runtime: Runtime
    ) -> tuple[NDArray[np.float32], float]:
        """With the seconds that these texts took, whoever asked first, and without the loading."""
        known: dict[str, tuple[NDArray[np.float32], float]]
        known = runtime.shared((self, "vectors"), dict)
        if len(known) > _REMEMBERED_TEXTS:
            known.clear()

        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            runtime.stop_if_closing()
            batch = new[start : start + _TEXTS_AT_ONCE]
            model = runtime.shared((self, "model"), lambda: self._load(runtime))
            started = time.monotonic()
            with portion(0):  # it only prepares for the work that is waited for
                vectors = self._encode(batch, model)
            each = (time.monotonic() - started) / len(batch)
            known.update((text, (v, each)) for text, v in zip(batch, vectors, strict=True))
        return np.array([known[text][0] for text in texts]), sum(known[t][1] for t in set(texts))

    def _load(self, runtime: Runtime) -> SentenceModel:
        return sentence_model(self.model, self.applied_prefix, self.trust_remote_code, runtime)

    def _encode(self, texts: list[str], model: SentenceModel) -> list[NDArray[np.float32]]:
        windows = [chunk_texts(text, model.room, model.count) or [""] for text in texts]
        vectors = iter(model.encode([window for parts in windows for window in parts]))
        sums = [sum(next(vectors) * (len(part) or 1) for part in parts) for parts in windows]
        return [np.asarray(total / np.linalg.norm(total), dtype=np.float32) for total in sums]
