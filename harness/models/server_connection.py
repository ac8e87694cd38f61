"""One HTTP request to an OpenAI-compatible server, through the official SDK.

Only this knows the key, so on a cluster only this needs to run where the key is.
"""

import asyncio
import time
from typing import Any

import httpx2
import openai

from sumgate.harness.models.completion import Answer, Completion
from sumgate.harness.models.credentials import Credentials
from sumgate.harness.models.server_errors import (
    NoAnswer,
    Rejection,
    classify,
    message_in,
    retry_after,
)
from sumgate.harness.models.settings import ModelSettings
from sumgate.harness.privacy import scrub
from sumgate.harness.runtime import Runtime

_CANNOT_CONNECT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class Connection:
    def __init__(self, settings: ModelSettings, runtime: Runtime) -> None:
        self._settings = settings
        self._credentials = Credentials.of(settings)
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._credentials.key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            # A redirect would send the documents to a server that the suite does not name.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        runtime.cleanup.push_async_callback(self._client.close)
        withheld = dict.fromkeys(self._credentials.withheld, openai.Omit())
        self._headers: dict[str, str | openai.Omit] = {**withheld, **self._credentials.headers}

    async def post(
        self, messages: list[dict[str, str]], sent: dict[str, Any]
    ) -> Answer | NoAnswer | Rejection:
        settings, started = self._settings, time.monotonic()
        body = {"model": settings.model, "messages": messages, **sent}
        try:
            # The SDK's own timeout is for each read, so a trickling reply would never meet it.
            async with asyncio.timeout(settings.timeout):
                response = await self._client.post(
                    "/chat/completions",
                    cast_to=httpx2.Response,
                    body=body | settings.extra_body,
                    options={"headers": self._headers},
                )
        except TimeoutError:
            return NoAnswer(f"no reply within {settings.timeout:g} s")
        except openai.APIConnectionError as error:
            said = scrub(str(error.__cause__ or "") or error.message, (), self._credentials.secrets)
            connected = not isinstance(error.__cause__, _CANNOT_CONNECT)
            return NoAnswer(f"the connection failed: {said}", connected=connected)
        except openai.APIStatusError as error:
            return self._rejection(error, [message["content"] for message in messages])
        try:
            completion = Completion.model_validate(response.json())
        except (ValueError, RecursionError):
            return NoAnswer("the reply holds no chat completion", replied=True)
        if completion.was_aborted:
            return NoAnswer("the server aborted the reply", replied=True)
        return Answer(completion, response.headers.get("x-request-id"), time.monotonic() - started)

    def _rejection(self, error: openai.APIStatusError, texts: list[str]) -> Rejection:
        body, headers = error.response.text, error.response.headers
        said = scrub(message_in(error.body) or body, texts, self._credentials.secrets)
        cause = f"HTTP {error.status_code}: {said.rstrip('.')}"
        kind = classify(error.status_code, body)
        return Rejection(
            kind=kind,
            cause=cause + (f", request {error.request_id}" if error.request_id else ""),
            # The others say nothing about settings, and that of a wrong key may repeat it.
            body=body if kind in ("rejected", "overflow") else "",
            wait=None if headers.get("x-should-retry") == "false" else retry_after(headers),
        )
