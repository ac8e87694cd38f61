"""Templates: sandboxed Jinja2, in which an undefined variable is an error."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.privacy import describe_exception

if TYPE_CHECKING:
    import jinja2


@cache
def _environment() -> "jinja2.Environment":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Environment(ImmutableSandboxedEnvironment):
        def getattr(self, obj: Any, attribute: str) -> Any:
            """A column that holds an object is text, and `customer.tier` still reaches into it."""
            if isinstance(obj, str) and obj.startswith("{"):
                with suppress(ValueError, KeyError, RecursionError):
                    inner = json.loads(obj)[attribute]
                    return (
                        inner if isinstance(inner, str) else json.dumps(inner, ensure_ascii=False)
                    )
            return super().getattr(obj, attribute)

    return Environment(undefined=StrictUndefined)


@lru_cache(maxsize=256)
def _compiled(source: str) -> "jinja2.Template":
    return _environment().from_string(source)


@lru_cache(maxsize=256)
def variables_in(source: str, name: str) -> frozenset[str]:
    """Raises `ValueError` for broken syntax. `name` says where the template is."""
    from jinja2 import TemplateSyntaxError, meta

    try:
        _compiled(source)
        return frozenset(meta.find_undeclared_variables(_environment().parse(source)))
    except TemplateSyntaxError as error:
        raise ValueError(
            f"the template {name} is broken at its line {error.lineno}: {error.message}"
        ) from None


def rendered(source: str, name: str, variables: Mapping[str, Any]) -> str:
    try:
        return _compiled(source).render(variables)
    except Exception as error:  # a template can raise whatever its expressions can
        texts = [value for value in variables.values() if isinstance(value, str)]
        raise InputError(
            f"The template {name} failed: {describe_exception(error, texts)}. Correct it."
        ) from None


def texts_in(data: object) -> Iterator[str]:
    """The values of JSON data that are text, at any depth."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for value in data.values() if isinstance(data, Mapping) else data:
            yield from texts_in(value)
