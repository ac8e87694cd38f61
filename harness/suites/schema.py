"""The JSON Schema that editors use to complete and check suite files."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from sumgate.harness.datasets import DocumentFiles
from sumgate.harness.gate.standard import STANDARD
from sumgate.harness.metrics.base import AnyMetric
from sumgate.harness.metrics.custom import FunctionMetric
from sumgate.harness.records.documents import Document
from sumgate.harness.suites.catalogue import Catalogue
from sumgate.harness.suites.matrix import AXES
from sumgate.harness.suites.settings import SuiteSettings

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}


def _ref(kind: type[BaseModel] | str) -> Schema:
    return {"$ref": f"#/$defs/{kind if isinstance(kind, str) else kind.__name__}"}


def _one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _allow_shorthands(node: Any) -> None:
    """A lone item stands for a list of one, and a name for a model or a fact."""
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        _allow_shorthands(child)
    if isinstance(node, dict) and node.get("type") == "array" and "items" in node:
        node["anyOf"] = [node["items"], {"type": node.pop("type"), "items": node.pop("items")}]


def _options(metric: type[AnyMetric]) -> Schema:
    return {"anyOf": [_ref(metric), _one_or_list(_TEXT)]} if metric.main_option else _ref(metric)


def _summarizer(catalogue: Catalogue, definitions: Schema) -> Schema:
    options: Schema = {"kind": {"anyOf": [{"enum": list(catalogue.summarizers)}, _TEXT]}}
    by_kind = []
    for name, kind in catalogue.summarizers.items():
        own = definitions.pop(kind.__name__)
        options = own["properties"] | options
        names = {"propertyNames": {"enum": ["kind", *own["properties"]]}}
        names["required"] = own.get("required", [])
        by_kind.append({"if": {"properties": {"kind": {"const": name}}}, "then": names})
    options |= {axis: _one_or_list(options[axis]) for axis in AXES}
    mapping = {"type": "object", "required": ["kind"], "properties": options, "allOf": by_kind}
    return {"anyOf": [{"enum": list(catalogue.summarizers)}, mapping]}


def suite_schema(catalogue: Catalogue) -> Schema:
    kinds: list[type[BaseModel]] = [SuiteSettings, DocumentFiles, Document, FunctionMetric]
    kinds += [catalogue.generator, *catalogue.summarizers.values(), *catalogue.metrics]
    definitions = models_json_schema([(kind, "validation") for kind in kinds])[1]["$defs"]
    _allow_shorthands(definitions)
    for name in ("ModelSettings", "Embedder", "Fact"):
        definitions[name] = {"anyOf": [_TEXT, definitions[name]]}
    definitions["Judge"] = {"anyOf": [{"const": "nli"}, _ref("ModelSettings"), {"type": "object"}]}
    for metric in catalogue.metrics:
        definitions[metric.__name__].pop("required", None)
    definitions["FunctionMetric"]["required"] = ["function"]
    generated: Schema = {"type": "object", "properties": {"generate": _ref(catalogue.generator)}}
    generated |= {"required": ["generate"], "additionalProperties": False}
    with_options = {"properties": {name: _options(kind) for name, kind in catalogue.scores.items()}}
    adapted = {each.key: _TEXT | {"description": each.description} for each in catalogue.adapters}
    adapted |= {"judge": _ref("Judge"), "higher_is_better": {"type": "boolean"}}
    adapted |= definitions["Rubric"]["properties"]
    with_options["additionalProperties"] = {"properties": adapted}
    suite: Schema = definitions.pop("SuiteSettings")
    fields = suite["properties"]
    fields["documents"] |= _one_or_list(
        {"anyOf": [_TEXT, _ref(DocumentFiles), generated, _ref(Document)]}
    )
    fields["summarizers"]["additionalProperties"] = _summarizer(catalogue, definitions)
    fields["judge"] |= _ref("Judge")
    fields["metrics"] |= _one_or_list(
        {"anyOf": [{"enum": list(catalogue.scores)}, _TEXT, {"type": "object", **with_options}]}
    )
    rules = fields["gate"]["additionalProperties"]
    fields["gate"]["properties"] = dict.fromkeys([*catalogue.scores, "bad_outputs"], rules)
    fields["gate"]["properties"][STANDARD] = {"type": "boolean"}
    fields["gate"] = {"anyOf": [{"const": STANDARD}, fields["gate"]]}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return header | suite | {"title": "sumgate suite", "$defs": definitions}
