"""What the providers share that are reached through pydantic-ai and their own SDKs."""

import asyncio
import time
import warnings
from abc import abstractmethod
from collections.abc import Collection
from typing import Any

from sumgate.harness.basics.privacy import scrub
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.providers.base import Messages, Options, Post, Wire
from sumgate.harness.models.providers.credentials import Credentials
from sumgate.harness.models.providers.exchange import http_client
from sumgate.harness.models.providers.outcomes import Answer, NoAnswer, Rejection
from sumgate.harness.models.providers.replies import FinishReason, parsed, rejection

NO_KEY = "none"
"""An SDK that is given no key looks for one in the environment. This one is never sent."""
_NAMES = {"stop": "stop_sequences"}


class SdkWire(Wire):
    @abstractmethod
    def model(self, credentials: Credentials, runtime: Runtime) -> Any:
        """pydantic-ai's, on a client that tries once and follows no redirect."""

    def extra_settings(self) -> Options:
        return {}

    def options(self, request: Request, reply_limit: int | None) -> Options:
        return self.sampling(request) | ({"max_tokens": reply_limit} if reply_limit else {})

    def http_client(
        self, credentials: Credentials, runtime: Runtime, withheld: Collection[str]
    ) -> Any:
        """It has the last word on each request's query and headers."""

        async def finish(request: Any) -> None:
            if self.query:
                request.url = request.url.copy_merge_params(self.query)
            for name in withheld:
                request.headers.pop(name, None)
            request.headers.update(credentials.headers)

        return http_client(runtime, event_hooks={"request": [finish]})

    def connect(self, runtime: Runtime) -> Post:
        credentials = Credentials.of(self.settings)
        model = self.model(credentials, runtime)

        async def post(messages: Messages, sent: Options) -> Answer | NoAnswer | Rejection:
            from pydantic_ai.direct import model_request

            options: Any = {_NAMES.get(k, k): v for k, v in sent.items()} | self.extra_settings()
            started, timeout = time.monotonic(), self.settings.timeout
            try:
                async with asyncio.timeout(timeout):
                    response = await model_request(
                        model, _history(messages), model_settings=options, instrument=False
                    )
            except TimeoutError:
                return NoAnswer(f"no reply within {timeout:g} s")
            except Exception as error:  # an SDK raises all sorts on a reply that it cannot read
                return _failure(error, [each["content"] for each in messages], credentials.secrets)
            return _answer(response, time.monotonic() - started)

        # It warns of a setting that a model does not take, which must never become an error.
        warnings.filterwarnings("once", module="pydantic_ai")
        return post


def _history(messages: Messages) -> list[Any]:
    from pydantic_ai import ModelRequest, ModelResponse, SystemPromptPart, TextPart, UserPromptPart

    def turn(role: str, content: str) -> Any:
        if role == "assistant":
            return ModelResponse([TextPart(content)])
        return ModelRequest([(SystemPromptPart if role == "system" else UserPromptPart)(content)])

    return [turn(**message) for message in messages]


def _answer(response: Any, seconds: float) -> Answer | NoAnswer:
    raw, usage = (response.provider_details or {}).get("finish_reason"), response.usage
    reason = FinishReason(raw, refused=response.finish_reason == "content_filter")
    if reason.is_aborted or not (raw or response.parts or reason.finish == "refused"):
        return NoAnswer("the reply holds no message", replied=True)
    return Answer(
        text=response.text or "",
        finish=reason.finish,
        token_counts=(usage.input_tokens, usage.output_tokens) if usage.input_tokens else None,
        model=response.model_name,
        request_id=response.provider_response_id,
        seconds=seconds,
        note=reason.note,
    )


def _failure(error: Exception, texts: list[str], secrets: list[str]) -> NoAnswer | Rejection:
    from pydantic_ai import exceptions

    said = scrub(str(error.__cause__ or "") or str(error), texts, secrets)
    if isinstance(error, exceptions.ModelHTTPError) and error.status_code >= 300:
        body = parsed(error.body) if isinstance(error.body, str) else error.body
        if isinstance(body, dict) and "Error" in body:  # boto3 puts the headers beside it
            body = {"message": body["Error"].get("Message"), "code": body["Error"].get("Code")}
        found = rejection(error.status_code, error.headers or {}, body, texts, secrets)
        return (
            found._replace(kind="quota")
            if isinstance(error, exceptions.ModelQuotaExceededError)
            else found
        )
    status = getattr(error.__cause__, "status_code", None) or getattr(error.__cause__, "code", None)
    if isinstance(status, int) and 300 <= status < 400:
        return Rejection("moved", f"HTTP {status}", "", None)
    if isinstance(error, exceptions.ModelConnectionError):
        return NoAnswer(f"the connection failed: {said}", connected=error.phase != "connect")
    if isinstance(error, exceptions.ContentFilterError):
        return Rejection("refused", "a content filter stopped it", "", None)
    if isinstance(error, exceptions.UserError):
        return Rejection("rejected", said, "", None)
    return NoAnswer(f"the reply cannot be read: {type(error).__name__}: {said}", replied=True)
