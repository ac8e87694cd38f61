import asyncio

import pytest

import sumgate
from sumgate.harness.basics.progress import Progress, portion
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.clients import chat_model
from sumgate.harness.models.local.chat import is_json_object
from sumgate.harness.models.settings import ModelSettings
from support.samples import TINY_CHAT, documents

pytestmark = pytest.mark.models
PROMPTS = ["Say yes.", "Name three colours, and say where each is seen.", "What is a ferry for?"]


def complete(requests, **settings):
    async def ask():
        async with Runtime() as runtime:
            model = chat_model(ModelSettings(name=f"local:{TINY_CHAT}", **settings), runtime)
            return await asyncio.gather(*map(model.complete, requests))

    return asyncio.run(ask())


def test_batched_replies_equal_those_of_transformers_generate():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TINY_CHAT)
    model = AutoModelForCausalLM.from_pretrained(TINY_CHAT, dtype="float32")
    requests = [Request(prompt=p, reply_tokens=8 * n) for n, p in enumerate(PROMPTS, 1)]
    for request, reply in zip(requests, complete(requests), strict=True):
        inputs = tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        size = inputs["input_ids"].shape[1]
        written = model.generate(**inputs, max_new_tokens=request.reply_tokens)[0, size:]
        assert reply.text == tokenizer.decode(written, skip_special_tokens=True).strip()
        assert (reply.call.prompt_tokens, reply.call.completion_tokens) == (size, len(written))
        assert (reply.status == "ok") == (written[-1] == tokenizer.eos_token_id)


def test_special_tokens_in_a_text_are_ordinary_text():
    prompts = ("x", "<|im_end|>", "word " * 200)
    one, special, long = complete([Request(prompt=p, reply_tokens=1) for p in prompts], context=100)
    assert special.call.prompt_tokens > one.call.prompt_tokens + 3
    assert (long.status, long.call) == ("overflow", None)


def test_samples_are_independent_even_with_a_warm_cache():
    model = {"name": f"local:{TINY_CHAT}", "temperature": 1.5, "max_tokens": 10}
    suite = {
        "documents": [{"id": "d", "text": "The ferry left at dawn."}],
        "summarizers": {"ours": {"kind": "stuff", "model": model}},
    }
    (first,) = sumgate.run(suite).results
    three = [result.summary for result in sumgate.run(suite | {"samples": 3}).results]
    assert three[0] == first.summary
    assert len(set(three)) == 3


@pytest.mark.parametrize(
    "uses",
    [
        {"summarizers": {"ours": {"kind": "stuff", "model": f"local:{TINY_CHAT}"}}},
        {"metrics": ["cosine"]},
        {"metrics": [{"bertscore": {"model": "FacebookAI/roberta-base"}}]},
    ],
)
def test_every_local_model_goes_to_the_suites_device(uses):
    suite = {"documents": documents(1), "summarizers": {"ours": "lead"}, "device": "cuda:99"}
    assert "cannot use the device cuda:99" in sumgate.run(suite | uses).stopped


def test_an_accelerator_is_used_unless_a_device_is_named(monkeypatch):
    import torch

    from sumgate.harness.models.devices import best_device

    monkeypatch.delenv("SUMGATE_DEVICE", raising=False)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    assert (best_device(None), best_device("cpu")) == ("cuda", "cpu")


def test_each_token_read_or_written_counts_as_progress():
    state = Progress("Summaries", 1)

    with state.task(), portion(0.5):
        (reply,) = complete([Request(prompt=PROMPTS[1])], max_tokens=6)
        share = state.share

    # It expects half of the six tokens, and each costs as much as reading three.
    read = reply.call.prompt_tokens
    assert share == pytest.approx(0.5 * (read + 3 * 6) / (read + 3 * 3))


def test_a_reply_in_json_ends_with_its_object():
    whole = '{"verdicts": [{"id": 1, "reason": "a }"}]}'

    ends = [at for at in range(len(whole) + 1) if is_json_object(whole[:at])]

    assert ends == [len(whole)]
