"""BERTScore over the whole of both texts, however long."""

import ast
import csv
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, PositiveInt

from sumgate.harness.basics.errors import InputError
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.metrics.base import NO_REFERENCE, LocalMetric, Sample, f1, f1_family
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.models.local.encoders import Encoder
from sumgate.harness.models.local.languages import cannot_read
from sumgate.harness.records.scores import Scored, ScoreInfo

_TOKENS_AT_ONCE = 2048


class BertScore(LocalMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = dict.fromkeys(
        f1_family("bertscore"), ScoreInfo(lowest=None)
    )
    extra: ClassVar[str | None] = "local"
    model: LocalModel = "FacebookAI/roberta-large"
    layer: PositiveInt | None = Field(
        default=None, description="Default: the layer that bert-score recommends, else the last."
    )
    rescale: bool = Field(default=False, description="Put unrelated English texts near 0.")

    @property
    def signature(self) -> str:
        options = f"layer:{self.layer or 'best'}|rescale:{self.rescale}"
        return f"bertscore|{model_label(self.model)}|{options}|v:2"

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.references:
            return NO_REFERENCE
        instead = "FacebookAI/xlm-roberta-base"
        return cannot_read(self.model, instead, sample.summary, *sample.references)

    def _published(self) -> tuple[int | None, list[float]]:
        """The layer, and the scores of unrelated texts there, from bert-score's tables."""
        folder, layers = _recommended_layers()
        names = (self.model, Path(self.model).name)
        known = next((name for name in names if name in layers), None)
        layer = self.layer or layers.get(known)
        if not self.rescale:
            return layer, [0, 0, 0]
        table = folder / "rescale_baseline/en" / f"{known}.tsv"
        if not table.exists():
            raise InputError(f"bert-score has no rescaling for {self.model}. Remove `rescale`.")
        rows = {row["LAYER"]: row for row in csv.DictReader(table.read_text().splitlines())}
        return layer, [float(rows[str(layer)][column]) for column in "FPR"]

    def compute(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        layer, floors = runtime.shared((self, "tables"), self._published)
        encoder = Encoder.shared(self.model, "AutoModel", runtime, depth=layer)
        vectors = _token_vectors(encoder, [t for s in samples for t in (s.summary, *s.references)])
        results = []
        for sample in samples:
            written, triples = vectors[sample.summary], []
            for reference in sample.references:
                precision = _matched(written, vectors[reference])
                recall = _matched(vectors[reference], written)
                triples.append((f1(precision, recall), precision, recall))
            best = map(max, zip(*triples, strict=True))
            rescaled = ((v - floor) / (1 - floor) for v, floor in zip(best, floors, strict=True))
            results.append(Scored(scores=dict(zip(self.gives, rescaled, strict=True))))
        return results


def _recommended_layers() -> tuple[Path, dict[str | None, int]]:
    """bert-score's folder and its table, read from its source: importing it takes seconds."""
    folder = Path(str(distribution("bert-score").locate_file("bert_score")))
    (table,) = (
        statement.value
        for statement in ast.parse((folder / "utils.py").read_bytes()).body
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "model2layers"
    )
    return folder, ast.literal_eval(table)


def _token_vectors(encoder: Encoder, texts: list[str]) -> dict[str, tuple[Any, Any]]:
    """For each text, the unit vectors of its tokens, and which of them are the text's own."""
    import torch

    windows = [(text, window) for text in dict.fromkeys(texts) for window in encoder.windows(text)]
    parts: dict[str, list[tuple[Any, Any]]] = {text: [] for text in texts}
    for at, encoding, states in encoder.run([window for _, window in windows]):
        own = ~torch.tensor(encoding.special_tokens_mask, dtype=torch.bool)
        parts[windows[at][0]].append((torch.nn.functional.normalize(states[: len(own)]), own))
    return {
        text: (torch.cat([unit for unit, _ in found]), torch.cat([own for _, own in found]))
        for text, found in parts.items()
    }


def _matched(these: tuple[Any, Any], those: tuple[Any, Any]) -> float:
    """The mean similarity of these tokens to their best match among those."""
    own = these[0][these[1]]
    total = sum(float((part @ those[0].T).amax(1).sum()) for part in own.split(_TOKENS_AT_ONCE))
    return min(1, total / len(own))
