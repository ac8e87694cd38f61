import json
from pathlib import Path

import pytest

import sumgate
from support.samples import write_rows

TEXT = 'She said "go",\nand {{ 7*7 }} left.'


def suite(server, **options):
    rows = [{"id": "a", "text": TEXT, "Tier": 7}, {"id": "b", "text": "Rain fell.", "Tier": '"}'}]
    ours = {"kind": "http", "url": f"{server.url}/sum?v=2", "summary": "data.0.summary"} | options
    return {"documents": write_rows("rows.jsonl", rows), "summarizers": {"ours": ours}}


def answer(summary="It happened."):
    return 200, {"data": [{"summary": summary}]}


def test_the_body_is_filled_with_text_and_the_key_is_not_stored(serve, monkeypatch):
    monkeypatch.setenv("SERVICE", "very-private")
    server = serve(script=lambda request: answer({"tier": request["meta"][0]}))
    body = {"input": "{{ text }}", "meta": ["{{ tier }}", 3], "key": "typed-in-the-suite"}

    run = sumgate.run(suite(server, body=body, headers={"Authorization": "Bearer ${SERVICE}"}))

    assert {"input": TEXT, "meta": ["7", 3], "key": "typed-in-the-suite"} in server.seen
    assert (server.seen_paths[0], server.seen_headers[0]["authorization"]) == (
        "/sum?v=2",
        "Bearer very-private",
    )
    assert [json.loads(row.summary) for row in run.results] == [{"tier": "7"}, {"tier": '"}'}]
    stored = Path(run.folder, "run.json").read_text()
    assert not any(secret in stored for secret in ("very-private", "typed-in-the-suite"))


def test_it_is_retried_and_resumed(serve):
    failing = {"Rain fell."}
    server = serve(script=lambda request: (503, {}) if request["text"] in failing else answer())
    assert [row.status for row in sumgate.run(suite(server, retries=2)).results] == ["ok", "error"]
    assert len(server.seen) == 1 + 3

    failing.clear()
    assert sumgate.run(suite(server, retries=2), resume=True).verdict == "pass"
    assert len(server.seen) == 5


def test_a_wrong_path_names_what_the_reply_has(serve):
    run = sumgate.run(suite(serve(script=lambda _: answer()), summary="data.0.text"))

    assert "the reply has no `data.0.text`; there it has summary" in run.reason


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve(script=lambda _: answer())

    run = sumgate.run(suite(serve(script=lambda _: (307, {}, {"Location": elsewhere.url}))))

    assert ("set `url`" in run.stopped, elsewhere.seen) == (True, [])


def test_its_calls_are_planned_and_budgeted(serve):
    server = serve(script=lambda _: answer())
    limited = suite(server) | {"budget": {"calls": 1, "cost": 1}}

    assert (sumgate.plan(limited).spending[0].calls, server.seen) == (2, [])
    assert "budget" in sumgate.run(limited).stopped
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"body": {"a": "b"}}, "never uses"),
        ({"url": "http://127.0.0.1/?api_key=1"}, "keep keys out"),
    ],
)
def test_wrong_settings_are_refused(serve, options, said):
    with pytest.raises(sumgate.SumgateError, match=said):
        sumgate.run(suite(serve(), **options))
