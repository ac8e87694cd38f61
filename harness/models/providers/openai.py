"""Chat completions, as OpenAI and the servers that imitate it take them, through its SDK."""

import asyncio
import os
import re
import time
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from sumgate.harness.basics.privacy import scrub, without_keys, without_quotes
from sumgate.harness.basics.progress import say
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.providers.base import Options, Post, Wire
from sumgate.harness.models.providers.credentials import Credentials
from sumgate.harness.models.providers.outcomes import (
    Answer,
    NoAnswer,
    Rejection,
    classify,
    message_in,
    retry_after,
    words_in,
)
from sumgate.harness.models.registry import REQUEST_SETTINGS
from sumgate.harness.models.settings import ModelSettings

_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_DROPPABLE = ("temperature", "top_p", "seed", "response_format")
_GOOD_FINISHES = ("stop", "end_turn", "stop_sequence", "eos", "eos_token", "end", "complete")
_CUT_FINISHES = ("length", "model_length", "max_tokens")
_ABORTED_FINISHES = ("abort", "error", "insufficient_system_resource", "network_error")
_FILTERED_FINISHES = (
    *("content_filter", "content_filtered", "refusal", "safety", "recitation", "blocklist"),
    *("prohibited_content", "spii", "sensitive", "guardrail_intervened"),
)
_LONGEST_ERROR = 2000


class OpenAiWire(Wire):
    price_list = "openai"

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._rejected: set[str] = set()

    @property
    def address(self) -> str:
        usual = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1")
        return self.settings.base_url or usual

    def options(self, request: Request, reply_limit: int | None) -> Options:
        wanted = REQUEST_SETTINGS.difference(_LIMIT_NAMES)
        sent = self.settings.model_dump(mode="json", include=set(wanted), exclude_none=True)
        if reply_limit:
            # Many compatible servers ignore the newer name, and OpenAI's reasoning models reject
            # the older one.
            names = _LIMIT_NAMES if self.settings.base_url else _LIMIT_NAMES[::-1]
            sent[next(name for name in names if name not in self._rejected)] = reply_limit
        if "seed" in sent:
            sent["seed"] += sum(request.draw)
        if request.json_schema:
            schema = {"name": "reply", "strict": True, "schema": request.json_schema}
            sent["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in sent.items() if name not in self._rejected}

    def adapt(self, options: Options, complaint: str) -> bool:
        complaint = complaint.replace("json_schema", "response_format")
        for name in (*_DROPPABLE, *_LIMIT_NAMES):
            # The limit must hold under one name or the other.
            last_name = (self._rejected | {name}).issuperset(_LIMIT_NAMES)
            if name in options and name in complaint and not last_name:
                if name not in self._rejected:
                    how = "goes under its other name" if name in _LIMIT_NAMES else "is left out"
                    say(f"{self.settings.name} rejects `{name}`, which now {how}.")
                self._rejected.add(name)
                return True
        return False

    def recorded(self, options: Options) -> Options:
        return options | dict.fromkeys(options.keys() & {"response_format"}, "json_schema")

    def connect(self, runtime: Runtime) -> Post:
        return _Connection(self.settings, runtime).post


class _Message(BaseModel, defer_build=True):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(p.get("text", "")) for p in self.content if p.get("type") == "text")
        return self.content or ""


class _Choice(BaseModel, defer_build=True):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel, defer_build=True):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Completion(BaseModel, defer_build=True):
    """The parts that sumgate reads. The SDK does not validate replies."""

    id: str | None = None
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def text(self) -> str:
        message = self.choices[0].message
        return message.text if message else ""

    @property
    def reason(self) -> str:
        """Its first word, since Gemini writes `content_filter: SAFETY`."""
        word = re.match(r"\w{1,40}", self.choices[0].finish_reason or "")
        return word[0].casefold() if word else "none"

    @property
    def finish(self) -> Literal["ok", "truncated", "refused"]:
        message = self.choices[0].message
        if (message and message.refusal) or self.reason in _FILTERED_FINISHES:
            return "refused"
        return "ok" if self.reason in _GOOD_FINISHES else "truncated"

    @property
    def note(self) -> str | None:
        is_unknown = self.finish == "truncated" and self.reason not in _CUT_FINISHES
        return f"the reply may be cut: its finish reason is {self.reason}" if is_unknown else None

    @property
    def token_counts(self) -> tuple[int, int] | None:
        """Of the prompt and the reply. A server that does not count sends zeros, or nothing."""
        usage = self.usage
        if usage and usage.prompt_tokens and usage.completion_tokens is not None:
            # Gemini shows the tokens of its thinking only in the total.
            beyond_prompt = (usage.total_tokens or 0) - usage.prompt_tokens
            return usage.prompt_tokens, max(usage.completion_tokens, beyond_prompt)
        return None


def _ambient_headers(settings: ModelSettings) -> list[str]:
    """Those that the SDK would add by itself. The environment's are meant for OpenAI alone."""
    if not settings.base_url:
        return ["Authorization"]
    custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    named = [line.partition(":")[0].strip() for line in custom if ":" in line]
    return ["Authorization", "OpenAI-Organization", "OpenAI-Project", *named]


class _Connection:
    def __init__(self, settings: ModelSettings, runtime: Runtime) -> None:
        # The SDK takes most of a second to import, which a resumed run can do without.
        import openai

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
        headers, key = dict(self._credentials.headers), self._credentials.key
        own = {name.lower() for name in headers}
        withheld = (name for name in _ambient_headers(settings) if name.lower() not in own)
        self._headers: dict[str, Any] = {**dict.fromkeys(withheld, openai.Omit()), **headers}
        if key and "authorization" not in own:
            self._headers["Authorization"] = f"Bearer {key}"

    async def post(
        self, messages: list[dict[str, str]], sent: Options
    ) -> Answer | NoAnswer | Rejection:
        import httpx2
        import openai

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
            never = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError
            connected = not isinstance(error.__cause__, never)
            return NoAnswer(f"the connection failed: {said}", connected=connected)
        except openai.APIStatusError as error:
            return self._rejection(error.response, messages)
        try:
            completion = _Completion.model_validate(response.json())
        except (ValueError, RecursionError):
            return self._rejection(response, messages)
        if completion.reason in _ABORTED_FINISHES:
            return NoAnswer("the server aborted the reply", replied=True)
        return Answer(
            text=completion.text,
            finish=completion.finish,
            token_counts=completion.token_counts,
            model=completion.model,
            request_id=response.headers.get("x-request-id") or completion.id,
            seconds=time.monotonic() - started,
            note=completion.note,
        )

    def _rejection(self, response: Any, messages: list[dict[str, str]]) -> Rejection | NoAnswer:
        status, headers, error = response.status_code, response.headers, response.text
        with suppress(ValueError, RecursionError):
            error = response.json()
        if response.is_success:  # OpenRouter reports errors that came late in a 200
            inner = error.get("error") if isinstance(error, dict) else None
            if not inner:
                return NoAnswer("the reply holds no chat completion", replied=True)
            code = inner.get("code") if isinstance(inner, dict) else None
            status = code if isinstance(code, int) and code >= 400 else 500
        texts, secrets = [message["content"] for message in messages], self._credentials.secrets
        own_words = without_keys(" ".join(words_in(error)), secrets)
        own_words = without_quotes(own_words, texts, _LONGEST_ERROR)
        said = scrub(message_in(error) or own_words, texts, secrets).rstrip(".")
        request = headers.get("x-request-id")
        may_retry = headers.get("x-should-retry") != "false"
        return Rejection(
            kind=classify(status, own_words),
            cause=f"HTTP {status}: {said}" + (f", request {request}" if request else ""),
            body=own_words,
            wait=retry_after(headers, response.text) if may_retry else None,
        )
