"""Reads a suite from a file or from Python, and checks all of it before anything runs."""

import os
import runpy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from sumgate.harness.basics.errors import InputError, SumgateError
from sumgate.harness.basics.files import read_text
from sumgate.harness.basics.importing import import_from
from sumgate.harness.basics.paths import given_path
from sumgate.harness.basics.privacy import describe_exception
from sumgate.harness.basics.yaml_source import YamlSource
from sumgate.harness.datasets import DocumentFiles
from sumgate.harness.gate.standard import OF_CLAIMS, OF_FACTS, with_standard_rules
from sumgate.harness.metrics.base import Scorer
from sumgate.harness.metrics.judged import FORBIDDEN
from sumgate.harness.records.documents import Document
from sumgate.harness.records.rules import BAD_OUTPUT_RULE
from sumgate.harness.records.series import info_of
from sumgate.harness.suites.catalogue import Catalogue
from sumgate.harness.suites.loaded import DocumentSource, LoadedSuite
from sumgate.harness.suites.matrix import MAX_SUMMARIZERS, expand
from sumgate.harness.suites.scorers import Scorers, load_judge
from sumgate.harness.suites.settings import Suite, SuiteSettings
from sumgate.harness.suites.validation import Checker, Place, unknown
from sumgate.harness.summarizing.base import Summarizer

SuiteLike = str | os.PathLike[str] | Suite | Mapping[str, Any]


def _short(path: str | os.PathLike[str]) -> Path:
    """Relative to the working directory where it is inside it, as messages should show it."""
    whole = Path(os.path.abspath(given_path(path)))  # noqa: PTH100 - links are kept
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


def _from_python_file(path: Path) -> Suite:
    read_text(path)
    import_from(path.parent)
    try:
        suite = runpy.run_path(str(path)).get("suite")
    except Exception as error:
        raise InputError(f"{path} cannot be run: {describe_exception(error)}") from None
    if not isinstance(suite, Suite):
        raise InputError(f"{path} needs a variable `suite` that holds a sumgate.Suite.")
    return suite.model_copy(update={"file": suite.file or path})


def load_suite(suite: SuiteLike, catalogue: Catalogue) -> LoadedSuite:
    if isinstance(suite, Mapping):
        suite = Checker().validate(Suite, suite)
    elif not isinstance(suite, Suite) and Path(suite).suffix == ".py":
        suite = _from_python_file(given_path(suite))
    if isinstance(suite, Suite):
        file = _short(suite.file) if suite.file else None
        return _resolve(suite, file, catalogue, Checker(file.parent if file else Path()))
    path = _short(suite)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one suite file, or run `pytest {path}`.")
    source = YamlSource(read_text(path), str(path))
    checker = Checker(path.parent, source)
    return _resolve(checker.validate(SuiteSettings, source.data or {}), path, catalogue, checker)


def _source(value: Any, catalogue: Catalogue, checker: Checker, place: Place) -> DocumentSource:
    if isinstance(value, Document | DocumentFiles):
        return value
    if not isinstance(value, Mapping):
        return checker.validate(DocumentFiles, {"path": value}, place)
    if list(value) == ["generate"]:
        return checker.validate(catalogue.generator, value["generate"] or {}, (*place, "generate"))
    if "text" in value:
        return checker.validate(Document, value, place)
    for key in value.keys() - DocumentFiles.model_fields.keys():
        if key == "generate":
            raise checker.error((*place, key), "`generate` stands alone: put its settings under it")
        valid = [*DocumentFiles.model_fields, "generate"]
        raise checker.error((*place, key), unknown("key", key, valid))
    return checker.validate(DocumentFiles, value, place)


def _summarizers(
    suite: SuiteSettings, catalogue: Catalogue, checker: Checker
) -> dict[str, Summarizer]:
    found: dict[str, Summarizer] = {}
    for name, entry in suite.summarizers.items():
        expanded = expand(name, entry, catalogue, checker, ("summarizers", name))
        for twice in expanded.keys() & found.keys():
            raise checker.error(("summarizers", name), f"two summarizers are named `{twice}`")
        found |= expanded
        if len(found) > MAX_SUMMARIZERS:
            problem = f"a suite may have {MAX_SUMMARIZERS} summarizers. Split it"
            raise checker.error(("summarizers", name), problem)
    for score, rules in suite.gate.items():
        for number, rule in enumerate(rules):
            place = ("gate", score, number, "against")
            if rule.against and rule.against not in found:
                raise checker.error(place, unknown("summarizer", rule.against, found))
            if rule.against and len(found) == 1:
                raise checker.error(place, "there is no other summarizer to compare with it")
    return found


def _require_rules_can_fail(suite: SuiteSettings, scorers: list[Scorer], checker: Checker) -> None:
    infos = {name: info for scorer in scorers for name, info in scorer.metric.scores.items()}
    for score, rules in suite.gate.items():
        info = info_of(score, infos)
        if info.lowest is None or info.highest is None:
            continue
        most = {"max_drop": info.highest - info.lowest} | dict.fromkeys(
            ("max", "each_max"), info.highest
        )
        for (number, rule), limit in product(enumerate(rules), most):
            if (value := getattr(rule, limit) or 0) > most[limit]:
                raise checker.error(
                    ("gate", score, number, limit),
                    f"{score} runs from {info.lowest:g} to {info.highest:g}, so this could never "
                    f"fail. For {value:g}%, write {value / 100:g}",
                )


def _resolve(
    suite: SuiteSettings, path: Path | None, catalogue: Catalogue, checker: Checker
) -> LoadedSuite:
    name = path.stem.removesuffix(".suite").removeprefix("test_") if path else "suite"
    loaded = LoadedSuite(
        name=name,
        path=path,
        base=checker.base,
        judge=load_judge(suite.judge, checker),
        sources=[
            _source(value, catalogue, checker, ("documents", number))
            for number, value in enumerate(suite.documents)
        ],
        summarizers=_summarizers(suite, catalogue, checker),
        kinds={kind: name for name, kind in catalogue.summarizers.items()},
        samples=suite.samples,
        scorers=[],
        gate=suite.gate,
        baseline_path=checker.base / given_path(suite.baseline or f"{name}.baseline.json"),
        budget=suite.budget,
        device=suite.device,
    )
    return _with_scores(loaded, suite, Scorers(catalogue, loaded.judge, checker), checker)


def _with_scores(
    loaded: LoadedSuite, suite: SuiteSettings, scorers: Scorers, checker: Checker
) -> LoadedSuite:
    """Some depend on whether the documents have facts, and then these are read now."""
    for number, item in enumerate(suite.metrics):
        scorers.add(item, ("metrics", number))
    for score in suite.gate:
        if ":" in score:
            raise checker.error(("gate", score), "list it under `metrics`, and gate on its name")
        if score != BAD_OUTPUT_RULE:
            scorers.add(score, ("gate", score))
    ranks_on_facts = len(loaded.summarizers) > 1 and scorers.has(OF_FACTS)
    if suite.standard or ranks_on_facts:
        loaded = loaded.with_files_read()
    elif suite.gate:
        with suppress(InputError):  # the file may be made by the time of the run, or is named then
            loaded = loaded.with_files_read()
    if any(each.forbidden for each in loaded.known_documents):
        scorers.add(FORBIDDEN, ())
    if suite.standard:
        loaded = replace(loaded, gate=with_standard_rules(suite.gate, has_facts=loaded.has_facts))
        for score in (s for s in loaded.gate if s != BAD_OUTPUT_RULE and not scorers.has(s)):
            scorers.add({score: {"derive": False} if score == OF_FACTS else {}}, ("gate",))
    elif ranks_on_facts and not (loaded.has_facts or loaded.has_references):
        scorers.add(OF_CLAIMS, ())  # facts that are taken from the source rank poorly
    elif len(loaded.summarizers) > 1 and not {"metrics", "gate"} & suite.model_fields_set:
        with suppress(SumgateError):  # with no judge at hand, only the lengths are compared
            loaded.judge.require()
            scorers.add(OF_CLAIMS, ())
    scorers.add("words", ())  # length confounds every other score, so it is always shown
    measured = scorers.finish(with_parts=True)
    _require_rules_can_fail(suite, measured, checker)
    return replace(loaded, scorers=measured)
