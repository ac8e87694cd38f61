"""A model's files, in a folder or on the model hub."""

from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from tokenizers import BertWordPieceTokenizer, Tokenizer
from torch import Tensor

from sumgate.harness.models.hub import file_of, settings_of

_OLD_NAMES = {"gamma": "weight", "beta": "bias"}
_PLAIN_SETTINGS = {"do_lower_case", "max_len", "model_max_length", "init_inputs"}


class Checkpoint:
    def __init__(self, model: str) -> None:
        self._model = model
        self.config: dict[str, Any] = settings_of(model, "config.json")

    @cached_property
    def _files(self) -> list[Path | None]:
        tokenizers = ("tokenizer.json", *["vocab.txt"] * self._has_plain_word_pieces)
        return [file_of(self._model, *tokenizers), file_of(self._model, "model.safetensors")]

    @cached_property
    def tokenizer_config(self) -> dict[str, Any]:
        return dict(settings_of(self._model, "tokenizer_config.json"))

    @property
    def _has_plain_word_pieces(self) -> bool:
        """Whether its vocabulary and its case are all there is to its tokenizer."""
        return (
            self.config.get("model_type") == "bert"
            and "tokenizer_class" not in self.config
            and self.tokenizer_config.keys() <= _PLAIN_SETTINGS
        )

    def is_plain(self, *model_types: str) -> bool:
        """Whether it is one of these types as first published, in the usual files."""
        return (
            self.config.get("model_type") in model_types
            and self.config.get("hidden_act") == "gelu"
            and not any(map(self.config.get, ("auto_map", "quantization_config", "is_decoder")))
            and all(self._files)
        )

    def tokenizer(self) -> Tokenizer:
        path = str(self._files[0])
        if path.endswith(".txt"):
            lowercase = self.tokenizer_config.get("do_lower_case", True)
            described = BertWordPieceTokenizer(path, lowercase=lowercase).to_str()
        else:
            described = Path(path).read_text("utf-8")
        tokenizer: Tokenizer = Tokenizer.from_str(described)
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
