"""`json_schema`: whether a summary is JSON of the agreed shape."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, NoReturn

from pydantic import ConfigDict, Field, JsonValue, ValidationInfo, field_validator

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import read_text
from sumgate.harness.basics.paths import base_folder, given_path
from sumgate.harness.basics.record import digest
from sumgate.harness.basics.yaml_source import YamlSource
from sumgate.harness.metrics.base import Sample
from sumgate.harness.metrics.surface import Count
from sumgate.harness.records.scores import Item, Scored, ScoreInfo, item_id

_MOST_FAULTS, _LONGEST_FAULT = 20, 200


def _read(path: Path) -> Any:
    try:
        text = read_text(path)
        return YamlSource(text, str(path)).data if path.suffix != ".json" else json.loads(text)
    except (InputError, RecursionError) as error:
        raise ValueError(str(error)) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"{path} is not JSON: {error}") from None


def _require_whole(schema: Any) -> None:
    """Every `$ref` must lead somewhere within the schema, since nothing is ever fetched."""
    from jsonschema_specifications import REGISTRY
    from referencing import Resource
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    def visit(resource: Any, resolver: Any) -> None:
        resolver = resolver.in_subresource(resource)
        if isinstance(resource.contents, dict) and (target := resource.contents.get("$ref")):
            try:
                resolver.lookup(target)
            except Unresolvable:
                raise ValueError(
                    f"the schema refers to `{target}`, which is not within it. No other schema is "
                    "fetched: copy that one under `$defs`"
                ) from None
        for inner in resource.subresources():
            visit(inner, resolver)

    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    visit(root, REGISTRY.resolver_with_root(root))


@lru_cache(maxsize=16)
def _validator(schema_text: str) -> Any:
    from jsonschema import SchemaError, validators
    from referencing import Registry

    schema = json.loads(schema_text)
    kind = validators.validator_for(schema)
    try:
        kind.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"the schema is wrong at {error.json_path}: {error.message}") from None
    _require_whole(schema)
    # With a registry of its own, the library does not try to download what that lacks.
    return kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _fault(key: object, text: str) -> Item:
    return Item(id=item_id(str(key)), text=text[:_LONGEST_FAULT], outcome="unmet")


class JsonSchema(Count):
    model_config = ConfigDict(populate_by_name=True)
    gives: ClassVar[dict[str, ScoreInfo]] = {
        "json_schema": ScoreInfo(
            item="constraint",
            fault="broken",
            meaning="1 if the summary is JSON that fits your schema.",
        )
    }
    main_option: ClassVar[str] = "schema"
    definition: dict[str, JsonValue] = Field(
        alias="schema", min_length=1, description="A JSON or YAML file, or the schema itself."
    )

    @field_validator("definition", mode="before", json_schema_input_type=str | dict[str, Any])
    @classmethod
    def _from_file(cls, given: Any, info: ValidationInfo) -> Any:
        return (
            _read(base_folder(info) / given_path(given)) if isinstance(given, str | Path) else given
        )

    @field_validator("definition")
    @classmethod
    def _is_usable(cls, schema: dict[str, Any]) -> dict[str, Any]:
        _validator(json.dumps(schema))
        return schema

    @property
    def signature(self) -> str:
        return f"json_schema|schema:{digest(self.definition)[:8]}|v:1"

    def _faults(self, summary: str) -> Iterator[Item]:
        from jsonschema.exceptions import best_match

        try:
            data = json.loads(summary, parse_constant=_refuse)
            errors = list(
                islice(_validator(json.dumps(self.definition)).iter_errors(data), _MOST_FAULTS)
            )
        except (ValueError, RecursionError) as error:
            why = "it is inside a code fence" if summary.startswith("```") else error
            yield _fault("JSON", f"$: not JSON: {why}")
            return
        for found in (best_match([error]) for error in errors):
            key = list(found.absolute_schema_path), found.validator == "required" and found.message
            yield _fault(key, f"{found.json_path}: {found.message}")

    def measure(self, sample: Sample) -> Scored:
        faults = tuple(self._faults(sample.summary))
        return Scored(scores={"json_schema": float(not faults)}, items={"json_schema": faults})
