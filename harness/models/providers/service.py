"""A deployed summarizer, which takes any JSON and answers with a summary somewhere in its own."""

import json
import time
from typing import Any, Literal, cast

from pydantic import field_validator

from sumgate.harness.basics.progress import some_of
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.providers.base import Messages, Options, Post, Wire
from sumgate.harness.models.providers.credentials import Credentials
from sumgate.harness.models.providers.exchange import http_client, response_to
from sumgate.harness.models.providers.outcomes import Answer, Kind, NoAnswer, Rejection
from sumgate.harness.models.providers.replies import parsed, rejection, request_id
from sumgate.harness.models.registry import ANY_HOSTED, Provider
from sumgate.harness.models.settings import ModelSettings
from sumgate.harness.text.templates import texts_in

Method = Literal["POST", "PUT", "PATCH"]
_SERVICE = Provider(
    "", ANY_HOSTED | {"method", "summary"}, wire=f"{__name__}:ServiceWire", metered=False
)


class ServiceSettings(ModelSettings):
    """So that a service gets the retries, limits and budget of a hosted model."""

    name: str = "The service"
    method: Method = "POST"
    summary: str | None = None

    @field_validator("name")
    @classmethod
    def _has_provider(cls, name: str, *_: Any) -> str:
        return name

    @property
    def provider(self) -> Provider:
        return _SERVICE


def _summary_in(reply: object, path: str | None) -> str | Rejection:
    found: Any = reply
    for step in path.split(".") if path else ():
        try:
            found = found[int(step) if isinstance(found, list) else step]
        except (LookupError, TypeError, ValueError):
            names = [name for name in found if len(name) < 40] if isinstance(found, dict) else []
            has = f"; there it has {some_of(names)}" if names else ""
            return Rejection(
                "rejected", f"the reply has no `{path}`{has}. Check `summary`", "", None
            )
    return found or "" if isinstance(found, str | None) else json.dumps(found, ensure_ascii=False)


class ServiceWire(Wire):
    price_list = ""
    address_setting = "url"

    def options(self, request: Request, reply_limit: int | None) -> Options:
        return {}

    def fix_for(self, kind: Kind) -> str:
        own = {"key": "Check its `headers`", "model": "Check its `url` and `method`"}
        return own.get(kind) or super().fix_for(kind)

    def connect(self, runtime: Runtime) -> Post:
        settings = cast(ServiceSettings, self.settings)
        credentials = Credentials.of(settings)
        client = http_client(runtime, headers={"Content-Type": "application/json"})
        client.headers.update(credentials.headers)

        async def post(messages: Messages, _: Options) -> Answer | NoAnswer | Rejection:
            body, started = messages[0]["content"], time.monotonic()
            request = client.request(settings.method, self.address, content=body)
            response = await response_to(request, settings.timeout, credentials.secrets)
            if isinstance(response, NoAnswer):
                return response
            reply, headers = parsed(response.text), response.headers
            if not response.is_success:
                sent = texts_in(json.loads(body))
                return rejection(response.status_code, headers, reply, sent, credentials.secrets)
            if settings.summary and reply == response.text:
                return NoAnswer("the reply is not JSON", replied=True)
            text = _summary_in(reply, settings.summary)
            if isinstance(text, Rejection):
                return text
            return Answer(
                text, "ok", None, "service", request_id(headers), time.monotonic() - started
            )

        return post
