"""Other checkers, as small stand-ins of the same shape, against their authors' way to call them."""

import pytest

import sumgate

pytestmark = pytest.mark.models
TEXT, CLAIM = "The ferry stops in spring.", "A bus takes over."


def confidence(folder):
    (row,) = sumgate.score(
        [{"text": TEXT, "summary": CLAIM}], "faithfulness", judge=f"nli:{folder}"
    )
    return row["statements"][0]["confidence"]


def stand_in(folder, like, head, **settings):
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.AutoConfig.from_pretrained(like, **settings)
    model = getattr(transformers, head).from_config(config).float().eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(like)
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return model, tokenizer


SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
SMALL |= {"intermediate_size": 32, "initializer_range": 0.3}


@pytest.mark.parametrize("like", ["FacebookAI/roberta-base", "cross-encoder/nli-deberta-v3-small"])
def test_a_classifier_with_unnamed_labels_gets_one_text_as_minicheck_does(tmp_path, like):
    head, labels = "AutoModelForSequenceClassification", {"id2label": {0: "0", 1: "1"}}
    sizes = SMALL | ({"pooler_hidden_size": 32} if "deberta" in like else {})
    model, tokenizer = stand_in(tmp_path / "m", like, head, **sizes, **labels)
    inputs = tokenizer(TEXT + tokenizer.eos_token + CLAIM, return_tensors="pt")
    expected = model(**inputs).logits.softmax(-1)[0, 1].item()
    assert confidence(tmp_path / "m") == pytest.approx(expected, abs=0.02)


def test_named_labels_are_read_by_name(tmp_path):
    labels = {"id2label": {0: "supported", 1: "unsupported"}}
    like, head = "FacebookAI/roberta-base", "AutoModelForSequenceClassification"
    model, tokenizer = stand_in(tmp_path / "m", like, head, **SMALL, **labels)
    expected = model(**tokenizer(TEXT, CLAIM, return_tensors="pt")).logits.softmax(-1)[0, 0].item()
    assert confidence(tmp_path / "m") == pytest.approx(expected, abs=1e-3)


def test_a_t5_checker_is_asked_to_predict_a_digit(tmp_path):
    import torch

    sizes = {"d_model": 16, "d_ff": 16, "num_layers": 1, "num_decoder_layers": 1}
    sizes["initializer_factor"] = 0.3
    model, tokenizer = stand_in(
        tmp_path / "m", "google/flan-t5-small", "AutoModelForSeq2SeqLM", **sizes
    )
    inputs = tokenizer(f"predict: {TEXT}</s>{CLAIM}", return_tensors="pt")
    logits = model(**inputs, decoder_input_ids=torch.zeros((1, 1), dtype=torch.long)).logits
    expected = logits[0, 0, [3, 209]].softmax(-1)[1].item()
    assert 0.01 < expected < 0.99
    assert confidence(tmp_path / "m") == pytest.approx(expected, abs=1e-3)
