"""Prompt templates: sandboxed Jinja2, in which an undefined variable is an error."""

import os
import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, ValidationInfo, WithJsonSchema

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import read_text
from sumgate.harness.basics.paths import base_folder, given_path
from sumgate.harness.basics.privacy import describe_exception
from sumgate.harness.basics.record import Record

if TYPE_CHECKING:
    import jinja2

_FILE_NAME = re.compile(r"[^{\n]*\.(?:j2|jinja2?)|[^{\s]*(?:/[^{\s]*|\.(?:txt|md|tmpl|prompt))")


@cache
def _environment() -> "jinja2.Environment":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    return ImmutableSandboxedEnvironment(undefined=StrictUndefined)


@lru_cache(maxsize=256)
def _compiled(source: str) -> "jinja2.Template":
    return _environment().from_string(source)


class Prompt(Record):
    name: str
    source: str

    @classmethod
    def from_file(cls, path: Path) -> "Prompt":
        return cls(name=str(path), source=read_text(path))

    @property
    def variables(self) -> set[str]:
        from jinja2 import meta

        return meta.find_undeclared_variables(_environment().parse(self.source))

    def check(self, known: Collection[str], needed: Collection[str] = ()) -> None:
        """Raise `ValueError` for broken syntax, an unknown variable or a missing one."""
        from jinja2 import TemplateSyntaxError

        try:
            _compiled(self.source)
            used = self.variables
        except TemplateSyntaxError as error:
            raise ValueError(
                f"the template {self.name} is broken at its line {error.lineno}: {error.message}"
            ) from None
        if unknown := used - set(known):
            raise ValueError(
                f"the template {self.name} uses the undefined variable `{min(unknown)}`. "
                f"It may use {', '.join(known)}, and what `variables` adds"
            )
        if missing := set(needed) - used:
            raise ValueError(
                f"the template {self.name} never uses {{{{ {min(missing)} }}}}, "
                "so the model would not see it"
            )

    def render(self, variables: Mapping[str, Any]) -> str:
        try:
            return _compiled(self.source).render(variables)
        except Exception as error:  # a template can raise whatever its expressions can
            texts = [value for value in variables.values() if isinstance(value, str)]
            raise InputError(
                f"The template {self.name} failed: {describe_exception(error, texts)}. Correct it."
            ) from None


def _as_prompt(value: Any, info: ValidationInfo) -> Any:
    is_file = isinstance(value, str) and (
        _FILE_NAME.fullmatch(value) or os.path.isfile(base_folder(info) / value)  # noqa: PTH113
    )
    if is_file or isinstance(value, Path):
        try:
            return Prompt.from_file(base_folder(info) / given_path(value))
        except InputError as error:
            raise ValueError(str(error)) from None
    return Prompt(name="in the suite", source=value) if isinstance(value, str) else value


PromptSetting = Annotated[
    Prompt,
    BeforeValidator(_as_prompt),
    WithJsonSchema({"type": "string", "description": "A Jinja2 file, or the template itself."}),
]
