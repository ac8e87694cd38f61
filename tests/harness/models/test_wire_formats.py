"""The table of a server's answers holds for each provider, through its real SDK."""

import json
import time
from pathlib import Path

import pytest

import sumgate
from sumgate.harness.models.prices import cost_of
from sumgate.harness.models.providers.base import wire_of
from sumgate.harness.models.providers.credentials import key_variable
from sumgate.harness.models.settings import ModelSettings
from support.servers import free_port
from support.wires import FORMATS, JSON

TEXT = "The ship left the harbour at dawn. " * 30


@pytest.fixture(params=FORMATS)
def wire(request):
    return FORMATS[request.param]


@pytest.fixture
def ask(wire, serve):
    """Runs one document against replies that are given in turn. The last one is repeated."""

    def run(*replies, suite=(), address="", **settings):
        left = list(replies)

        def script(_):
            reply = left.pop(0) if left[1:] else left[0]
            return reply() if callable(reply) else reply

        run.server = serve(script=script)
        model = {"name": wire.model, "base_url": run.server.url + address, "retries": 2} | settings
        ours = {"kind": "stuff", "model": model, "system": "Be brief."}
        return sumgate.run(
            {"documents": [{"id": "a", "text": TEXT}], "summarizers": {"x": ours}, **dict(suite)}
        )

    return run


def test_a_reply_is_ok_without_its_thinking_and_priced(wire, ask):
    (row,) = ask(wire.says(), price={"input": 1, "output": 200}).results

    assert (row.status, row.summary, row.usage.tokens) == ("ok", "A ship sailed.", 1005)
    assert row.usage.cost == pytest.approx(0.002)
    assert all(words in json.dumps(ask.server.seen[0]) for words in ("Be brief.", TEXT.strip()))


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({"text": ""}, "empty"),
        ({"finish": "cut"}, "truncated"),
        ({"text": "", "finish": "cut"}, "truncated"),
        ({"finish": "odd"}, "truncated"),
        ({"text": "", "finish": "filtered"}, "refused"),
        ({"text": "I'm sorry, but I can't help with that."}, "refused"),
        ({"read": 50}, "overflow"),
    ],
)
def test_what_a_reply_becomes(wire, ask, reply, status):
    assert ask(wire.says(**reply)).results[0].status == status
    assert len(ask.server.seen) == 1


def test_a_reply_without_a_finish_reason_is_not_ok(wire, ask):
    assert ask(wire.reply("A ship sailed.", None, 1000)).results[0].status in ("truncated", "error")


@pytest.mark.parametrize(
    ("kind", "status", "requests"),
    [
        ("overflow", "overflow", 1),
        ("other", "error", 1),
        ("down", "error", 3),
        ("rate", "error", 3),
    ],
)
def test_only_the_policy_retries(wire, ask, kind, status, requests):
    assert ask(wire.fails(kind)).results[0].status == status
    assert len(ask.server.seen) == requests


def test_passing_faults_are_tried_again(wire, ask):
    def slowly():
        time.sleep(1.5)
        return wire.says()

    faults = wire.fails("rate", retry_after=0), (200, {}, JSON), (200, "<html>", {}), slowly
    run = ask(*faults, wire.says(), retries=4, timeout=1)

    assert (run.results[0].status, len(ask.server.seen)) == ("ok", 5)


@pytest.mark.parametrize(
    ("kind", "headers", "said"),
    [
        ("key", {}, "key|credentials"),
        ("model", {}, "model's name"),
        ("quota", {}, "quota"),
        ("rate", {"retry_after": 3600}, "asks to wait 3,600 s"),
    ],
)
def test_what_stops_the_run(wire, ask, kind, headers, said):
    run = ask(wire.fails(kind, **headers))

    assert any(words in run.stopped for words in said.split("|"))
    assert (run.exit_code, len(ask.server.seen)) == (3, 1)


def test_a_redirect_is_not_followed_and_a_closed_port_stops_the_run(wire, ask, serve):
    elsewhere = serve(script=lambda _: wire.says())

    assert "redirects" in ask((307, {}, {"Location": elsewhere.url})).stopped
    assert elsewhere.seen == []
    assert "Cannot connect" in ask(wire.says(), base_url=f"http://127.0.0.1:{free_port()}").stopped


@pytest.mark.parametrize(("kind", "gone"), [("temperature", "temperature"), ("limit", "9000")])
def test_a_rejected_setting_is_left_out(wire, ask, kind, gone):
    run = ask(wire.fails(kind), wire.says(), max_tokens=9000)

    assert run.results[0].status == "ok"
    assert [gone in json.dumps(request) for request in ask.server.seen] == [True, False]


def test_the_budget_counts_its_calls(wire, ask):
    assert "budget" in ask(wire.fails("down"), suite={"budget": {"calls": 2}}).stopped
    assert len(ask.server.seen) == 2


def test_the_usual_key_goes_only_to_the_usual_address(wire, ask, serve, monkeypatch):
    monkeypatch.setenv(wire.key_variable, "usual-secret")
    monkeypatch.setenv("OWN_KEY", "chosen-secret")
    monkeypatch.setenv("AWS_REGION", "eu-west-1")

    ask(wire.says(), address="?api-version=1", headers={"X-Team": "${OWN_KEY}"})
    (headers,) = ask.server.seen_headers
    assert (headers.get(wire.key_header), headers["x-team"]) == (None, "chosen-secret")
    assert ask.server.seen_paths[0].endswith("?api-version=1")
    run = ask(wire.says(), api_key_env="OWN_KEY")
    assert ask.server.seen_headers[0][wire.key_header].endswith("chosen-secret")
    assert not any("secret" in path.read_text() for path in Path(run.folder).glob("*.*"))

    usual = serve(script=lambda _: wire.says())
    monkeypatch.setenv(wire.address_variable, usual.url)
    assert sumgate.summarize(TEXT, "stuff", model=wire.model).text == "A ship sailed."
    assert usual.seen_headers[0][wire.key_header].endswith("usual-secret")


def test_it_can_judge(wire, serve):
    verdict = {"id": 1, "quote": "", "reason": "Rude.", "met": False}
    server = serve(script=lambda _: wire.says(json.dumps({"verdicts": [verdict]})))
    judge = {"name": wire.model, "base_url": server.url}

    (row,) = sumgate.score([{"summary": "Bah."}], [{"rubric": "Is polite."}], judge=judge)

    assert row["findings"] == {"rubric": ["Is polite. (Rude.)"]}


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("anthropic:claude-haiku-4-5", 1),
        ("google:gemini-2.5-flash", 0.3),
        ("bedrock:amazon.nova-lite-v1:0", 0.06),
    ],
)
def test_list_prices_of_a_million_prompt_tokens(name, dollars):
    assert 10 * cost_of(ModelSettings(name=name), 100_000, 0) == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("", "/openai/v1"),
        ("/openai/v1/", "/openai/v1"),
        ("?api-version=1", "/openai/deployments/ours?api-version=1"),
        (
            "/openai/deployments/x/chat/completions?api-version=1",
            "/openai/deployments/x?api-version=1",
        ),
    ],
)
def test_azure_takes_an_address_as_its_portal_shows_it(given, address):
    settings = ModelSettings(name="azure:ours", base_url=f"https://ours.openai.azure.com{given}")

    assert wire_of(settings).address == f"https://ours.openai.azure.com{address}"
    assert key_variable(settings) == "AZURE_OPENAI_API_KEY"
