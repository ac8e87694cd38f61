"""Any OpenAI-compatible server, through the official SDK."""

import asyncio
import os
import random
import time
from typing import Any, Literal
from urllib.parse import urlsplit

import openai

from sumgate.harness.errors import CallError, InputError, MeasurementError
from sumgate.harness.models.budget import BudgetSpentError, Spend
from sumgate.harness.models.chat import ChatModel, Reply, Request, read_reply
from sumgate.harness.models.completion import Completion
from sumgate.harness.models.credentials import Credentials
from sumgate.harness.models.prices import cost_of
from sumgate.harness.models.server_errors import classify, retry_after
from sumgate.harness.models.settings import REQUEST_SETTINGS, ModelSettings
from sumgate.harness.models.throttle import Throttle
from sumgate.harness.privacy import scrub
from sumgate.harness.progress import say
from sumgate.harness.records.summaries import Call
from sumgate.harness.runtime import Runtime

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 20
_LONGEST_RETRY_AFTER_SECONDS = 300
_GIVE_UPS_IN_A_ROW = 20
_REPLY_LIMIT_UNDER_BUDGET = 16_384
_REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_DROPPABLE = ("temperature", "top_p", "response_format")


class _TryAgainError(Exception):
    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class _AdaptedError(Exception):
    """The server rejected a setting, and the request will go again without it."""


class ServerChat(ChatModel):
    def __init__(self, settings: ModelSettings, runtime: Runtime) -> None:
        super().__init__(settings, runtime)
        self._credentials = Credentials.of(settings)
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._credentials.key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=min(10, settings.timeout)),
            # A redirect would send the documents to a server that the suite does not name.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        runtime.cleanup.push_async_callback(self._client.close)
        self._headers = self._request_headers()
        address = urlsplit(str(self._client.base_url))
        self._where = f"{settings.name} at {address.netloc.rpartition('@')[2]}{address.path}"
        self._throttle = Throttle(settings.concurrency)
        self._rejected: set[str] = set()
        self._has_answered = False
        self._give_ups = 0
        if runtime.ledger.budget.cost is not None and cost_of(settings, 1, 1) is None:
            raise InputError(
                f"The budget is in money, but the price of {settings.name} is not known. Give the "
                "model `price: {input: DOLLARS, output: DOLLARS}`, per million tokens."
            )

    def _request_headers(self) -> dict[str, Any]:
        withheld = [] if self._credentials.key else ["Authorization"]
        if self.settings.base_url:  # the SDK reads these from the environment, for OpenAI
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
            withheld += ["OpenAI-Organization", "OpenAI-Project"]
            withheld += [line.partition(":")[0].strip() for line in custom if ":" in line]
        own = dict(self._credentials.headers)
        if self._credentials.key and "authorization" not in map(str.lower, own):
            own["Authorization"] = f"Bearer {self._credentials.key}"
        kept = {name.lower() for name in own}
        return {name: openai.Omit() for name in withheld if name.lower() not in kept} | own

    async def _generate(self, request: Request) -> Reply:
        words = sum(len(text.split()) for text in request.texts)
        if self.settings.context and words >= self.settings.context:
            note = f"the prompt has {words:,} words, and the context is {self.context:,} tokens"
            return Reply(status="overflow", note=note)
        failures = 0
        while True:
            try:
                async with self._throttle.slot():
                    reply = await self._send(request, words)
            except _AdaptedError:
                continue
            except _TryAgainError as error:
                failures += 1
                self._give_up_if_hopeless(error, failures, request)
                backoff = min(FIRST_BACKOFF_SECONDS * 2 ** (failures - 1), _LONGEST_BACKOFF_SECONDS)
                await asyncio.sleep(max(error.wait, 0) + backoff * random.uniform(0.5, 1))
            else:
                self._give_ups = 0
                return reply

    def _give_up_if_hopeless(self, error: _TryAgainError, failures: int, request: Request) -> None:
        if error.wait > _LONGEST_RETRY_AFTER_SECONDS:
            raise MeasurementError(
                f"{self._where} asks to wait {error.wait:,.0f} s ({error}). "
                "Run again later with --resume."
            )
        if isinstance(error.__cause__, openai.APIConnectionError) and _never_connected(error):
            if failures > (self.settings.retries if self._has_answered else 0):
                raise MeasurementError(
                    f"Cannot connect to {self._where} ({error}). Start the server or correct "
                    "`base_url`, then run again with --resume."
                )
        elif failures > self.settings.retries:
            self._give_up(f"{error}, after {failures} tries", request)

    def _give_up(self, cause: str, request: Request) -> None:
        self._give_ups += 1
        if self._give_ups >= _GIVE_UPS_IN_A_ROW:
            raise MeasurementError(
                f"{self._give_ups} calls in a row to {self._where} failed ({cause}). "
                "Check the server and the model's settings, then run again with --resume."
            )
        raise CallError(f"{self._where}: {cause} (prompt {request.prompt_hash})")

    def _request_settings(self, request: Request) -> dict[str, Any]:
        sent = self.settings.model_dump(mode="json", include=REQUEST_SETTINGS, exclude_none=True)
        for name in _REPLY_LIMITS:
            sent.pop(name, None)
        if limit := self.settings.reply_limit or self._affordable_reply(request):
            # Many compatible servers ignore the newer name, and OpenAI's reasoning models
            # reject the older one.
            names = _REPLY_LIMITS if self.settings.base_url else _REPLY_LIMITS[::-1]
            sent[names[names[0] in self._rejected]] = limit
        if "seed" in sent:
            sent["seed"] += sum(request.draw)
        if request.json_schema:
            schema = {"name": "reply", "strict": True, "schema": request.json_schema}
            sent["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {n: v for n, v in sent.items() if n not in self._rejected.intersection(_DROPPABLE)}

    def _affordable_reply(self, request: Request) -> int | None:
        """Under a budget every reply needs a limit, or one call could pass it."""
        ledger, prompt = self.runtime.ledger, self.prompt_tokens(request)
        if ledger.budget.tokens is None and ledger.budget.cost is None:
            return None
        limit = min(_REPLY_LIMIT_UNDER_BUDGET, 4 * request.reply_tokens)
        if self.settings.context:
            limit = min(limit, self.settings.context - prompt)
        while limit > 1 and (
            prompt + limit > ledger.left("tokens")
            or (cost_of(self.settings, prompt, limit) or 0) > ledger.left("cost")
        ):
            limit //= 2
        return max(limit, 1)

    async def _send(self, request: Request, words: int) -> Reply:
        sent = self._request_settings(request)
        limit = next((sent[name] for name in _REPLY_LIMITS if name in sent), 0)
        ledger, most = self.runtime.ledger, Spend(calls=1)
        if limit:
            prompt = self.prompt_tokens(request)
            most = Spend(1, prompt + limit, cost_of(self.settings, prompt, limit) or 0)
        async with ledger.charge(most) as charge:
            started = time.monotonic()
            try:
                async with asyncio.timeout(self.settings.timeout):
                    body = {"model": self.settings.model, "messages": request.messages}
                    response = await self._client.post(
                        "/chat/completions",
                        cast_to=openai.AsyncAPIResponse[bytes],
                        body=body | sent | self.settings.extra_body,
                        options={"headers": self._headers},
                    )
                    content = await response.read()
            except TimeoutError:
                raise _TryAgainError(f"no reply within {self.settings.timeout:g} s") from None
            except openai.APIConnectionError as error:
                cause = scrub(str(error.__cause__ or "") or error.message)
                raise _TryAgainError(f"connection failed: {cause}") from error
            except openai.APIStatusError as error:
                charge.tokens = charge.cost = 0
                return self._after_error(error, request, sent, started)
            self._has_answered = True
            try:
                completion = Completion.model_validate_json(content)
            except ValueError:
                raise _TryAgainError("the reply holds no chat completion") from None
            self._throttle.succeeded()
            call = self._call(completion, request, sent, response.headers, started)
            if call.tokens is not None:
                charge.tokens, charge.cost = call.tokens, call.cost or 0
        reply = self._read(completion, request, call, words)
        if reply.status == "truncated" and limit and not self.settings.reply_limit:
            self._blame_budget(limit, request)
        return reply

    def _blame_budget(self, limit: int, request: Request) -> None:
        """A reply that was cut only to keep the budget says nothing about the model."""
        ledger = self.runtime.ledger
        if limit != self.context - self.prompt_tokens(request) and limit < min(
            _REPLY_LIMIT_UNDER_BUDGET, 4 * request.reply_tokens
        ):
            unit = "tokens" if ledger.budget.tokens is not None else "cost"
            raise BudgetSpentError(unit, getattr(ledger.budget, unit))

    def _call(
        self,
        completion: Completion,
        request: Request,
        sent: dict[str, Any],
        headers: Any,
        started: float,
    ) -> Call:
        counts = completion.token_counts
        return Call(
            model=completion.model or self.settings.model,
            prompt_hash=request.prompt_hash,
            request_id=headers.get("x-request-id") or completion.id,
            sent=sent | ({"response_format": "json_schema"} if "response_format" in sent else {}),
            prompt_tokens=counts[0] if counts else None,
            completion_tokens=counts[1] if counts else None,
            cost=cost_of(self.settings, *counts) if counts else None,
            seconds=time.monotonic() - started,
        )

    def _read(self, completion: Completion, request: Request, call: Call, words: int) -> Reply:
        choice = completion.choices[0]
        finish: Literal["ok", "truncated", "refused"] = "ok"
        if choice.finish_reason in ("abort", "error"):
            raise _TryAgainError(f"the server ended the reply with `{choice.finish_reason}`")
        if choice.message.refusal or choice.finish_reason == "content_filter":
            finish = "refused"
        elif choice.finish_reason in ("length", "model_length"):
            finish = "truncated"
        reply = read_reply(choice.message.text, finish, request, call)
        read, context = call.prompt_tokens, self.settings.context
        if read is not None and read < words:
            note = f"the server cut the prompt: it read {read:,} tokens of {words:,} words"
        elif context and (read or 0) > context:
            note = f"the prompt has {read:,} tokens, and the context is {context:,}"
        elif context and not reply.text and (read or self.prompt_tokens(request)) >= context:
            note = f"the prompt fills the context of {context:,} tokens, and the reply is empty"
        else:
            return reply
        return reply.model_copy(update={"status": "overflow", "note": note})

    def _after_error(
        self, error: openai.APIStatusError, request: Request, sent: dict[str, Any], started: float
    ) -> Reply:
        self._has_answered = True
        said = error.body.get("message") if isinstance(error.body, dict) else None
        said = scrub(str(said or error.response.text), request.texts, self._credentials.secrets)
        cause = f"HTTP {error.status_code}: {said.rstrip('.')}"
        cause += f", request {error.request_id}" if error.request_id else ""
        kind = classify(error.status_code, error.response.text)
        if kind == "overflow" or kind == "refused":
            return Reply(status=kind, note=cause)
        if kind == "rate":
            self._throttle.rate_limited(started)
        if kind in ("rate", "passing"):
            raise _TryAgainError(cause, retry_after(error.response.headers))
        if kind == "rejected":
            self._adapt(sent, error.response.text)
            self._give_up(cause, request)
        variable = self._credentials.key_variable
        fix = {
            "key": f"Check the key in {variable}" if variable else "Name its key in `api_key_env`",
            "quota": "Add credit or raise the quota, then run again with --resume",
            "model": "Check the model's name and `base_url`, which usually ends in /v1",
            "moved": "It redirects, so set `base_url` to the new address",
        }[kind]
        raise MeasurementError(f"{self._where} answered {cause}. {fix}.")

    def _adapt(self, sent: dict[str, Any], body: str) -> None:
        if "json_schema" in body:
            body += " response_format"
        for name in (*_DROPPABLE, *_REPLY_LIMITS):
            if name not in sent or name not in body:
                continue
            if name in _REPLY_LIMITS:
                other = _REPLY_LIMITS[name == _REPLY_LIMITS[0]]
                if other in self._rejected:
                    return
            if name not in self._rejected:
                self._rejected.add(name)
                instead = f"as {other}" if name in _REPLY_LIMITS else "no more"
                say(f"{self._where} rejects `{name}`, which is sent {instead}.")
            raise _AdaptedError


def _never_connected(error: _TryAgainError) -> bool:
    """Whether the connection could not even be opened, as opposed to breaking later."""
    cause = error.__cause__.__cause__ if error.__cause__ else None
    return type(cause).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")
