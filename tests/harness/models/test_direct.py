"""The architectures that run without transformers give its numbers."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.local.embedder import Embedder
from sumgate.harness.models.local.encoders import Encoder

pytestmark = pytest.mark.models
NLI, CLASSIFIER = "cross-encoder/nli-deberta-v3-small", "AutoModelForSequenceClassification"
# The last is long enough for DeBERTa's positions to share buckets.
TEXTS = ["A ferry left.", " Two\n\ncafés… [SEP] </s> closed ", "A ferry left. " * 90]


def ours(name, head, texts, **options):
    async def outputs():
        async with Runtime() as runtime:
            found = {
                at: out for at, _, out in Encoder.shared(name, head, runtime, **options).run(texts)
            }
        return [found[at] for at in range(len(texts))]

    return asyncio.run(outputs())


def theirs(name, head, texts, **options):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True)
    model = getattr(transformers, head).from_pretrained(name, dtype="float32", **options)
    return [model(**tokenizer([text], return_tensors="pt"))[0][0].detach() for text in texts]


def largest_gap(these, those):
    return max(float((a - b).abs().max()) for a, b in zip(these, those, strict=True))


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-3), (False, 0.1)])
def test_deberta_gives_the_same_logits(exact, tolerance):
    pairs = [(text, "It sailed.") for text in TEXTS]
    found = ours(NLI, CLASSIFIER, pairs, exact=exact)
    assert largest_gap(found, theirs(NLI, CLASSIFIER, pairs)) < tolerance


@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", Embedder().model])
def test_bert_and_roberta_give_the_same_vectors(name):
    expected = theirs(name, "AutoModel", TEXTS, num_hidden_layers=3)
    assert largest_gap(ours(name, "AutoModel", TEXTS, depth=3), expected) < 1e-3


def test_the_entity_model_gives_the_same_logits():
    name, head = "dslim/bert-base-NER", "AutoModelForTokenClassification"
    texts = [*TEXTS, "Zoë O'Neill met ACME's CEO in 東京.\tİzmir\u200b was next"]
    assert largest_gap(ours(name, head, texts), theirs(name, head, texts)) < 1e-3


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_an_embedder_pools_as_its_authors_say(pooling):
    from huggingface_hub import snapshot_download
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(Embedder().model)
    shutil.copytree(snapshot_download(Embedder().model, local_files_only=True), "model")
    modes = {
        "pooling_mode_mean_tokens": pooling == "mean",
        "pooling_mode_cls_token": pooling == "cls",
    }
    Path("model/1_Pooling/config.json").write_text(
        json.dumps(modes | {"word_embedding_dimension": 384})
    )
    texts = ["A ferry left.", "Two cafés closed in May, after a long winter."]

    async def vectors():
        async with Runtime() as runtime:
            return Embedder(model="model").embed(texts, runtime)

    expected = SentenceTransformer("model").encode(texts)
    assert asyncio.run(vectors()) == pytest.approx(expected, abs=1e-5)


def test_a_torch_without_the_private_functions_gives_the_same_logits(monkeypatch):
    import torch

    from sumgate.harness.models.local import speedups

    pairs = [(TEXTS[0], "It sailed.")]
    expected = ours(NLI, CLASSIFIER, pairs)
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    monkeypatch.setattr(speedups, "_can_pack", speedups._can_pack.__wrapped__)
    assert largest_gap(ours(NLI, CLASSIFIER, pairs, exact=False), expected) < 1e-4


def test_the_default_kinds_of_model_score_without_importing_transformers():
    program = f"""
import sys, sumgate
row = dict(text="A ferry left Oslo at noon.", summary="The boat has gone.", reference="It left.")
metrics = ["faithfulness", "cosine", "entity_recall"]
metrics.append(dict(bertscore=dict(model="FacebookAI/roberta-base")))
(scored,) = sumgate.score([row], metrics, judge="nli:{NLI}")
print(None in scored["scores"].values(), "torch" in sys.modules, "transformers" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert output.stdout.split() == ["False", "True", "False"], output.stderr
