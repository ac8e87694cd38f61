"""What a review works on: a suite, its kept runs, and each of them under today's labels."""

import gc
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sumgate import api
from sumgate.harness.basics.errors import InputError
from sumgate.harness.gate.labelling import count_labels, with_labels
from sumgate.harness.records.documents import Document
from sumgate.harness.records.labels import Label
from sumgate.harness.records.runs import Run, Side, by_document
from sumgate.harness.records.scores import Result
from sumgate.harness.storage.cache import output_folder
from sumgate.harness.storage.history import history_of
from sumgate.harness.storage.json_files import Heading, heading_of, read_run
from sumgate.harness.suites.ownership import require_own_run
from sumgate.reports.findings import Findings
from sumgate.reports.reasons import decided
from sumgate.review.doubts import Doubt, doubts_in

_RUNS_HELD = 3
_BYTES_READ_IN_A_SECOND = 25_000_000


def _read(path: Path) -> Run:
    # A large run is many objects that all stay, so searching them for cycles only takes time.
    gc.disable()
    try:
        return read_run(path)
    finally:
        gc.freeze()
        gc.enable()


class OpenRun:
    def __init__(self, stored: Run) -> None:
        self.judged = decided(with_labels(stored, [])) if count_labels(stored)[0] else stored
        """As the judge alone has it."""
        self._labels = frozenset[Label]()
        self._findings = Findings(self.judged)
        self._lock = threading.Lock()

    @cached_property
    def doubts(self) -> list[Doubt]:
        """Their order does not change with the labels, so that one can go back and forth."""
        return doubts_in(self.judged)

    @cached_property
    def places(self) -> dict[str, int]:
        return {doubt.key: at for at, doubt in enumerate(self.doubts)}

    def findings(self, labels: Sequence[Label]) -> Findings:
        """With the verdict worked out again if the labels changed. No model is called."""
        with self._lock:
            if changed := {label.document for label in self._labels ^ frozenset(labels)}:
                self._findings = Findings(decided(with_labels(self._findings.run, labels, changed)))
                self._labels = frozenset(labels)
            return self._findings

    def sides(
        self, labels: Sequence[Label], document: str, summarizer: str, side: Side
    ) -> tuple[list[Result], list[Result]]:
        """One document's rows on both sides, which takes no longer in a large run."""
        alone = with_labels(self.judged.only(document), labels)
        before, after = map(by_document, alone.sides(summarizer, side))
        return before.get(document, []), after.get(document, [])


class Workspace:
    def __init__(self, suite: str, from_run: Path | None) -> None:
        self._path, self._given = suite, from_run
        self._runs: dict[str, OpenRun] = {}
        self._lock = threading.RLock()
        self.reload()
        self.folder = output_folder() / self.suite.output_name
        self._given_id = heading_of(from_run).id if from_run else None

    def reload(self) -> None:
        """After a change to the facts or the documents."""
        self.suite = api.load(self._path).with_files_read()
        self.documents = {each.id: each for each in self.suite.known_documents}

    @property
    def labels(self) -> list[Label]:
        return self.suite.labels.read()

    def kept_runs(self) -> dict[str, Path]:
        """By id, the newest first. Only these are ever opened."""
        paths = (path for path in reversed(history_of(self.folder)) if ".redacted" not in path.name)
        given = {self._given_id: self._given} if self._given and self._given_id else {}
        return given | {path.stem: path for path in paths}

    def history(self) -> list[Heading]:
        return [heading_of(path) for path in self.kept_runs().values()]

    def slow_to_open(self) -> Heading | None:
        """Of the newest run, if it is large and has not been read yet."""
        for run_id, path in list(self.kept_runs().items())[:1]:
            if run_id not in self._runs and path.stat().st_size > _BYTES_READ_IN_A_SECOND:
                return heading_of(path)
        return None

    def hold(self, run: Run) -> OpenRun:
        if run.redacted:
            raise InputError(
                "A redacted run has no text to review. Run the suite without --redact."
            )
        with self._lock:
            self._runs[run.id] = opened = OpenRun(run)
            for old in list(self._runs)[:-_RUNS_HELD]:
                del self._runs[old]
        return opened

    def open(self, run_id: str | None) -> OpenRun:
        """With no id, the newest."""
        with self._lock:
            kept = self.kept_runs()
            if (run_id := run_id or next(iter(kept), None)) is None:
                raise InputError(f"There is no run to review. Make one: sumgate run {self._path}")
            if run_id in self._runs:
                self._runs[run_id] = self._runs.pop(run_id)
                return self._runs[run_id]
            if run_id not in kept:
                raise InputError("That run is no longer kept. Choose another under Runs.")
            run = _read(kept[run_id])
            if run_id == self._given_id:
                require_own_run(self.suite, run, self.suite.known_documents)
            return self.hold(run)

    def source_of(self, run: Run, name: str) -> str | None:
        """The text as that run read it."""
        info, document = run.documents[name], self.documents.get(name)
        is_same = document is not None and document.content_hash == info.hashes.content
        return document.text if document and is_same else info.text

    def is_in_file(self, name: str, fact: str) -> bool:
        """Whether the user's own documents have this fact, which a curated row must then remove."""
        own = (each for each in self.suite.as_given if each.id == name)
        return any(fact in (*(f.text for f in each.facts), *each.forbidden) for each in own)

    def document(self, name: str) -> Document:
        if name not in self.documents:
            raise InputError("The suite has no such document among its files.")
        return self.documents[name]
