"""A provider is a wire format and an entry in the registry. The policy comes with it."""

import pytest

import sumgate
from sumgate.harness.models.providers.base import Wire
from sumgate.harness.models.providers.outcomes import Answer, Rejection
from sumgate.harness.models.registry import PROVIDERS, Provider
from support.samples import write_suite

POSTED = []


class Pigeon(Wire):
    """Every other request is turned away."""

    price_list = "openai"
    address = "http://127.0.0.1/loft"

    def options(self, request, reply_limit):
        return {}

    def connect(self, runtime):
        async def post(messages, options):
            POSTED.append(messages)
            if len(POSTED) % 2:
                return Rejection("passing", "HTTP 503", "", wait=0)
            return Answer("A ship sailed.", "ok", (1000, 100), "pigeon-1", None, 0.1)

        return post


def test_a_hosted_model_is_retried_priced_and_not_cached_across_runs(monkeypatch, serve):
    monkeypatch.setitem(PROVIDERS, "pigeon", Provider("pigeon:NAME", wire="pigeon:Pigeon"))
    monkeypatch.setattr("sumgate.harness.models.providers.base.resolve_name", lambda _: Pigeon)
    summarizers = {"ours": {"kind": "stuff", "model": "pigeon:gpt-4o-mini"}}
    suite = write_suite(count=1, summarizers=summarizers, gate={})
    for posted in (2, 4):
        (result,) = sumgate.run(suite).results
        assert (result.summary, len(POSTED)) == ("A ship sailed.", posted)
        # $0.15 and $0.60 a million tokens.
        assert result.usage.cost == pytest.approx(0.00021)
