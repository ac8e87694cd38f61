"""What the app's forms do. Each change is on disk before the next page is sent."""

from collections.abc import Mapping

from pydantic import ValidationError
from starlette.responses import Response

from sumgate import api
from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets.cells import CellError, as_tags, clean
from sumgate.harness.records.curation import AddedDocument, CuratedFact
from sumgate.harness.records.labels import HASH_PREFIX, summary_hash
from sumgate.harness.text.typography import one_line
from sumgate.review.doubts import Doubt
from sumgate.review.pages import Given, go_to, view_of
from sumgate.review.workspace import OpenRun, Workspace

_KINDS = ("required", "forbidden", "removed")


def _fact(document: str, text: str, kind: str, /, **more: str | None) -> CuratedFact:
    role = {kind: True} if kind in _KINDS else {}
    try:
        return CuratedFact.model_validate({"document": document, "text": text} | role | more)
    except ValidationError:
        raise InputError("A fact's importance is critical or supporting.") from None


def _back_to_document(given: Given, place: str) -> Response:
    response = go_to(
        "/document", **{k: given.get(k) for k in ("run", "id", "summarizer", "against")}
    )
    response.headers["location"] += f"#{place}"
    return response


class Actions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def _doubt(self, opened: OpenRun, given: Given) -> Doubt:
        key = given.get("key", "")
        if "id" in given:
            doubt = view_of(self._workspace, opened, given).find(key)
        else:
            doubt = opened.doubts[opened.places[key]] if key in opened.places else None
        if doubt is None:
            raise InputError("This run has no such verdict. Load the page again.")
        return doubt

    def label(self, given: Given) -> Response:
        opened, answer = self._workspace.open(given.get("run")), given.get("answer")
        if answer not in ("agree", "overrule", "undo"):
            raise InputError("The answer must be agree, overrule or undo.")
        doubt, file = self._doubt(opened, given), self._workspace.suite.labels
        label = doubt.label(
            opened.judged, agrees=answer == "agree", note=one_line(given.get("note", ""))
        )
        # One that was typed by hand may name the same item in other words.
        file.change(
            [] if answer == "undo" else [label],
            lambda old: (
                old.key[:3] == label.key[:3] and old.is_about(doubt.item, doubt.row.summary)
            ),
        )
        if "id" in given:
            return _back_to_document(given, f"item-{doubt.key}")
        at = opened.places[doubt.key]
        onward = {"at": at} if answer == "undo" else {"at": at + 1, "last": doubt.key}
        return go_to("/verdicts", run=opened.judged.id, **onward)

    def fact(self, given: Given) -> Response:
        """Adds, edits, marks or deletes one."""
        workspace, kind = self._workspace, given.get("delete") or given.get("kind", "fact")
        name = workspace.document(given.get("id", "")).id
        text, was = one_line(given.get("text", "")), given.get("was", "").replace("\r\n", "\n")
        if not (text or (was and kind == "removed")):
            raise InputError("A fact needs its text. To remove one, press Delete.")
        grades = {"importance": given.get("importance") or None, "kind": given.get("fact_kind", "")}
        if was.startswith(HASH_PREFIX):
            return self._derived_fact(given, name, text, kind, grades)
        text = was if one_line(was) == text else text
        gone = was if was and (kind == "removed" or was != text) else None
        rows = [] if kind == "removed" else [_fact(name, text, kind, **grades)]
        if gone and workspace.is_in_file(name, gone):
            rows.append(_fact(name, gone, "removed"))
        workspace.suite.curated_facts.change(rows, lambda old: old.key == (name, gone))
        workspace.reload()
        return _back_to_document(given, "facts")

    def _derived_fact(
        self, given: Given, name: str, text: str, kind: str, grades: Mapping[str, str | None]
    ) -> Response:
        """Its row has its hash, and words only if the reviewer changed them."""
        was, file = given["was"], self._workspace.suite.curated_facts
        if kind in ("removed", "forbidden"):
            rows = [_fact(name, was, "removed")]
            rows += [_fact(name, text, kind)] if kind == "forbidden" else []
        else:
            reworded = "" if summary_hash(text) == was else text
            rows = [_fact(name, was, kind, reworded=reworded, **grades)]
        file.change(rows)
        self._workspace.reload()
        return _back_to_document(given, "facts")

    def add_document(self, given: Given) -> Response:
        workspace, name = self._workspace, one_line(given.get("id", ""))
        workspace.reload()
        if name in workspace.documents:
            raise InputError(f"The suite already has a document `{name}`. Choose another id.")
        facts = [
            (text, kind)
            for kind in _KINDS[:2]
            for line in given.get(kind, "").splitlines()
            if (text := one_line(line))
        ]
        if not facts:
            raise InputError(
                "Give a required or a forbidden fact, or the gate cannot tell a failure."
            )
        columns = {
            k.removeprefix("column "): v for k, v in given.items() if k.startswith("column ")
        }
        try:
            text, tags = clean(given.get("text", "")), tuple(as_tags(given.get("tags")))
            document = AddedDocument(id=name, text=text, tags=tags, variables=columns)
        except (CellError, ValidationError):
            raise InputError("A document needs an id and its text.") from None
        workspace.suite.curated_facts.change(_fact(name, *each) for each in facts)
        workspace.suite.added_documents.change([document])
        workspace.reload()
        return go_to("/new", added=name)

    def accept(self, given: Given) -> Response:
        workspace, reason = self._workspace, one_line(given.get("reason", ""))
        run = workspace.open(given.get("run")).findings(workspace.labels).run
        if run.id not in workspace.kept_runs():
            raise InputError("This is a comparison of two runs. Open one of them to accept it.")
        api.accept(workspace.suite, from_run=run, reason=reason or None)
        return go_to("/", run=run.id, accepted=1)

    def compare(self, given: Given) -> Response:
        workspace, chosen = self._workspace, [given.get(side) for side in ("before", "after")]
        if not all(chosen) or chosen[0] == chosen[1]:
            raise InputError(
                "Choose two runs: one as the baseline, and another to hold against it."
            )
        before, after = (workspace.open(each).judged for each in chosen)
        compared = api.compared_runs(before, after, workspace.suite)
        return go_to("/", run=workspace.hold(compared).judged.id, compared=1)
