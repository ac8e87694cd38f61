"""Loads an encoder: directly if it is of a default model's kind, or else through transformers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sumgate.harness.models.devices import best_device
from sumgate.harness.models.hub import loading, pretrained_options
from sumgate.harness.models.local.direct import Inputs

Head = Literal[
    "AutoModel",
    "AutoModelForSequenceClassification",
    "AutoModelForTokenClassification",
    "AutoModelForSeq2SeqLM",
]


class Network(NamedTuple):
    tokenizer: Any
    """A `tokenizers.Tokenizer`."""
    forward: Callable[[Inputs], Sequence[Any]]
    """From a batch without padding, each text's output."""
    limit: int
    labels: list[str]


def position_limit(config: Mapping[str, Any], declared: int | None) -> int:
    """The model's own limit counts, since many tokenizers declare none."""
    kind, positions = config.get("model_type", ""), config.get("max_position_embeddings") or 0
    if "roberta" in kind or kind in ("mpnet", "longformer", "camembert"):
        positions -= 2  # these number their positions from 2
    own = positions if positions > 0 else 512
    return int(min(declared or own, own))


def labels_of(config: Mapping[str, Any]) -> list[str]:
    """A config leaves its labels out when they are the two that transformers gives by default."""
    named = config.get("id2label") or {0: "LABEL_0", 1: "LABEL_1"}
    return [str(named[number]) for number in sorted(named, key=int)]


def _network(
    tokenizer: Any, forward: Any, config: Mapping[str, Any], declared: int | None
) -> Network:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # typed in a user's text, they stay text
    return Network(tokenizer, forward, position_limit(config, declared), labels_of(config))


def _directly(name: str, head: Head, device: str, exact: bool, depth: int | None) -> Network | None:
    from sumgate.harness.models.local.direct.bert import Bert
    from sumgate.harness.models.local.direct.checkpoint import Checkpoint
    from sumgate.harness.models.local.direct.deberta import DebertaClassifier

    checkpoint = Checkpoint(name)
    forward: Bert | DebertaClassifier
    tags = head == "AutoModelForTokenClassification"
    if (tags or head == "AutoModel") and Bert.suits(checkpoint):
        forward = Bert(checkpoint, device, depth, tags=tags)
    elif head == "AutoModelForSequenceClassification" and DebertaClassifier.suits(checkpoint):
        forward = DebertaClassifier(checkpoint, device, exact=exact)
    else:
        return None
    declared = checkpoint.tokenizer_config.get("model_max_length")
    return _network(checkpoint.tokenizer(), forward, checkpoint.config, declared)


def _through_transformers(name: str, head: Head, device: str, depth: int | None) -> Network:
    import torch
    import transformers

    from sumgate.harness.models.local.speedups import speed_up

    options = pretrained_options(name) | {"trust_remote_code": False}
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    layers = {"num_hidden_layers": depth} if depth else {}
    model = getattr(transformers, head).from_pretrained(name, dtype="float32", **options, **layers)
    speed_up(model.to(device).eval())

    def forward(inputs: Inputs) -> Any:
        wanted: Any = {key: inputs[key] for key in tokenizer.model_input_names if key in inputs}
        padded = tokenizer.pad(wanted, padding_side="right", return_tensors="pt")
        if head == "AutoModelForSeq2SeqLM":  # only its first step is read
            start = tokenizer.pad_token_id
            padded["decoder_input_ids"] = torch.full((len(inputs["input_ids"]), 1), start)
        return model(**padded.to(device))[0].cpu()

    config, declared = model.config.to_dict(), tokenizer.model_max_length
    return _network(tokenizer.backend_tokenizer, forward, config, declared)


def load_network(
    name: str, head: Head, device: str | None, exact: bool, depth: int | None
) -> Network:
    with loading(name):
        device = best_device(device)
        network = _directly(name, head, device, exact, depth)
        return network or _through_transformers(name, head, device, depth)
