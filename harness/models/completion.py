"""The parts of a chat completion that sumgate reads. The SDK does not validate replies."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(p.get("text", "")) for p in self.content if p.get("type") == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    id: str | None = None
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def text(self) -> str:
        return self.choices[0].message.text

    @property
    def was_aborted(self) -> bool:
        """vLLM ends a reply so when its engine gives up on it."""
        return self.choices[0].finish_reason in ("abort", "error")

    @property
    def finish(self) -> Literal["ok", "truncated", "refused"]:
        choice = self.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return "refused"
        cut = choice.finish_reason in ("length", "model_length", "repetition")
        return "truncated" if cut else "ok"

    @property
    def token_counts(self) -> tuple[int, int] | None:
        """Of the prompt and the reply. A server that does not count sends zeros, or nothing."""
        usage = self.usage
        if usage and usage.prompt_tokens and usage.completion_tokens is not None:
            return usage.prompt_tokens, usage.completion_tokens
        return None


class Answer(NamedTuple):
    completion: Completion
    request_id: str | None
    seconds: float
