"""A prompt as a suite gives it: one template or a list of messages, inline or in a file."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ValidationInfo, WithJsonSchema

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import read_text
from sumgate.harness.basics.paths import base_folder, given_path
from sumgate.harness.basics.record import Record
from sumgate.harness.basics.yaml_source import YamlSource
from sumgate.harness.text.templates import rendered, variables_in

_FILE_NAME = re.compile(
    r"[^{\n]*\.(?:j2|jinja2?)|[^{\s]*(?:/[^{\s]*|\.(?:txt|md|tmpl|prompt|json|ya?ml))"
)
_MESSAGE_LIST = re.compile(
    r"""\s*(?:(?:\#.*|---)\n\s*)*(?:\{?\s*["']?messages["']?\s*:\s*)?
        [\[-]\s*\{?\s*["']?(?:role|content)["']?\s*:""",
    re.VERBOSE,
)
_ROLE_KEY = re.compile(r"""\brole["']?\s*:\s*["']?(?:system|user)\b""")
_INLINE = "in the suite"
Role = Literal["system", "user", "assistant"]
_ROLES: dict[str, Role] = {
    "system": "system", "developer": "system", "user": "user", "human": "user",
    "assistant": "assistant", "model": "assistant", "ai": "assistant",
}  # fmt: skip


class Prompt(Record):
    name: str
    messages: tuple[tuple[Role, str], ...]
    is_chat: bool = False
    """Whether it was written as messages. A plain template is one message of the user."""

    @classmethod
    def plain(cls, name: str, source: str) -> "Prompt":
        return cls(name=name, messages=(("user", source),))

    @property
    def source(self) -> str:
        """As a report shows it, and compares it line by line."""
        if not self.is_chat:
            return self.messages[0][1]
        return "\n\n".join(f"[{role}]\n{content}" for role, content in self.messages)

    @property
    def variables(self) -> set[str]:
        return {name for _, source in self.messages for name in variables_in(source, self.name)}

    def require(self, needed: set[str]) -> None:
        """Raise `ValueError` for broken syntax, or a variable that it must use and does not."""
        if missing := needed - self.variables:
            raise ValueError(
                f"the template {self.name} never uses {{{{ {min(missing)} }}}}, "
                "so the model would not see it"
            )

    def render(self, variables: Mapping[str, Any]) -> list[tuple[str, str]]:
        return [(role, rendered(source, self.name, variables)) for role, source in self.messages]


def _message(item: Any, place: str) -> tuple[Role, str]:
    if not isinstance(item, Mapping) or {*item} != {"role", "content"}:
        raise ValueError(f"{place} needs `role` and `content`, and nothing else")
    role, content = _ROLES.get(str(item["role"]).lower()), item["content"]
    if role is None:
        raise ValueError(f"the role of {place} must be system, user or assistant")
    if isinstance(content, list) and all(isinstance(p, dict) and "text" in p for p in content):
        content = "\n".join(str(part["text"]) for part in content)
    if not (isinstance(content, str) and content.strip()):
        raise ValueError(f"the content of {place} must be text. Put a template in quotes")
    return role, content


def _chat(name: str, data: Any) -> Prompt:
    if isinstance(data, Mapping) and list(data) == ["messages"]:
        data = data["messages"]
    if not isinstance(data, list | tuple):
        raise ValueError(f"the messages {name} must be a list of {{role, content}}")
    messages = [_message(item, f"message {at} {name}") for at, item in enumerate(data, 1)]
    if "user" not in (role for role, _ in messages):
        raise ValueError(f"the messages {name} need one whose role is user")
    return Prompt(name=name.removeprefix("of "), messages=tuple(messages), is_chat=True)


def _from_text(name: str, text: str, *, is_chat: bool) -> Prompt:
    names_roles = name.endswith((".json", ".yaml", ".yml")) and _ROLE_KEY.search(text)
    if not (is_chat or names_roles or _MESSAGE_LIST.match(text)):
        return Prompt.plain(name, text)
    where = name if name == _INLINE else f"of {name}"
    with suppress(json.JSONDecodeError, RecursionError):  # YAML does not allow JSON's tabs
        return _chat(where, json.loads(text))
    try:
        return _chat(where, YamlSource(text, name).data)
    except InputError as error:
        raise ValueError(f"the messages {where} are neither JSON nor YAML. {error}") from None


def _as_prompt(value: Any, info: ValidationInfo) -> Any:
    wants_chat = info.field_name == "messages"
    if isinstance(value, list | tuple):
        return _chat(_INLINE, value)
    if isinstance(value, Mapping) and "role" in value:
        raise ValueError(
            "a list under `prompt` makes several summarizers. Put messages under `messages`"
        )
    is_file = isinstance(value, str) and (
        _FILE_NAME.fullmatch(value) or os.path.isfile(base_folder(info) / value)  # noqa: PTH113
    )
    if is_file or isinstance(value, Path):
        path = base_folder(info) / given_path(value)
        try:
            return _from_text(str(path), read_text(path), is_chat=wants_chat)
        except InputError as error:
            raise ValueError(str(error)) from None
    return _from_text(_INLINE, value, is_chat=wants_chat) if isinstance(value, str) else value


def _one_text(prompt: Prompt) -> Prompt:
    if prompt.is_chat:
        raise ValueError("this is a list of messages. Put it under `messages`")
    return prompt


_TEMPLATE = {"type": "string", "description": "A Jinja2 file, or the template itself."}
_MESSAGE = {"type": "object", "required": ["role", "content"]}
_MESSAGES = {"anyOf": [{"type": "string"}, {"type": "array", "items": _MESSAGE}]}
PromptSetting = Annotated[Prompt, BeforeValidator(_as_prompt), WithJsonSchema(_TEMPLATE)]
SystemSetting = Annotated[PromptSetting, AfterValidator(_one_text)]
MessagesSetting = Annotated[Prompt, BeforeValidator(_as_prompt), WithJsonSchema(_MESSAGES)]
