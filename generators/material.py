"""The bundled domains: the sentences that offline texts are made from.

Each file in `domains/` is a `Domain`. Its templates take the slots of `slots.py` and the roles of
its cast. Only facts hold figures, and any choice of topics must make sense in any order.
"""

from functools import cache
from importlib.resources import files
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.record import Record

Lines = Annotated[tuple[str, ...], BeforeValidator(str.splitlines)]


class Topic(Record):
    facts: Lines
    """A paragraph states one of these. They start in lower case, so that a scope can lead."""
    details: Lines
    """Minor points in reading order, the first of which introduces the topic.

    Each stands alone, and suits any of the facts.
    """
    aspects: tuple[str, ...]
    """Noun phrases for the domain's remarks."""


class Domain(Record):
    title: str
    cast: dict[str, str]
    """Roles that keep one value throughout a text."""
    scope: str
    """Says what a fact applies to, where its topic alone would be ambiguous."""
    remarks: Lines
    """Sentences about an `{aspect}`, for when a topic's details run out."""
    topics: dict[str, Topic]


def read_yaml(*path: str) -> Any:
    text = files("sumgate.generators").joinpath(*path).read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def domain_names() -> tuple[str, ...]:
    names = (file.name for file in files("sumgate.generators").joinpath("domains").iterdir())
    return tuple(sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml")))


@cache
def load_domain(name: str) -> Domain:
    if name not in domain_names():
        raise InputError(
            f"There is no bundled domain {name!r}. Choose from: {', '.join(domain_names())}."
        )
    return Domain.model_validate(read_yaml("domains", f"{name}.yaml"))
