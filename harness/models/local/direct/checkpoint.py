"""A model's files, in a folder or on the model hub."""

from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from sumgate.harness.models.hub import file_of, settings_of

_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class Checkpoint:
    def __init__(self, model: str) -> None:
        self._model = model
        self.config: dict[str, Any] = settings_of(model, "config.json")

    @cached_property
    def _files(self) -> list[Path | None]:
        return [file_of(self._model, name) for name in ("tokenizer.json", "model.safetensors")]

    def is_plain(self, *model_types: str) -> bool:
        """Whether it is one of these types as first published, in the usual files."""
        return (
            self.config.get("model_type") in model_types
            and self.config.get("hidden_act") == "gelu"
            and not any(map(self.config.get, ("auto_map", "quantization_config", "is_decoder")))
            and all(self._files)
        )

    def tokenizer(self) -> Tokenizer:
        tokenizer: Tokenizer = Tokenizer.from_file(str(self._files[0]))
        return tokenizer

    def weights(self, device: str) -> dict[str, Tensor]:
        """On a CPU they are mapped from the file, so that only those in use are read."""
        found = {}
        for name, tensor in load_file(str(self._files[1]), device).items():
            *parents, last = name.split(".")
            if parents[:1] in (["bert"], ["roberta"], ["deberta"]):
                del parents[0]
            found[".".join([*parents, _OLD_NAMES.get(last, last)])] = tensor
        return found
