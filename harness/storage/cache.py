"""The SQLite cache. Every reply and score goes in as it arrives."""

import os
import sqlite3
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from pydantic import ValidationError

from sumgate.harness.basics.errors import MeasurementError
from sumgate.harness.basics.record import Record, digest

_Stored = TypeVar("_Stored", bound=Record)
_KEEP_SUPERSEDED_SECONDS = 7 * 24 * 3600
_IN_MEMORY = Path(":memory:")
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entries (
    run TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (run, key)
);
CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, suite TEXT NOT NULL, started REAL NOT NULL);
"""


def output_folder() -> Path:
    """`.sumgate/` in the working directory, hidden from git."""
    folder = Path(".sumgate")
    if not (folder / ".gitignore").exists():
        try:
            folder.mkdir(exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
        except OSError as error:
            raise MeasurementError(
                f"Cannot write to {folder.resolve()}: {error.strerror}. Work from a folder that "
                "can be written to, or set SUMGATE_CACHE and --out."
            ) from None
    return folder


def lock_on(path: Path) -> FileLock:
    """For a committed file, beside which no lock should lie."""
    return FileLock(output_folder() / f".{digest(str(path.resolve()))}.lock")


def cache_folder() -> Path:
    moved = os.environ.get("SUMGATE_CACHE")
    return Path(moved).expanduser() if moved else output_folder() / "cache"


class Cache:
    """Entries that their content fixes are shared by all runs; the others belong to one run."""

    def __init__(self, folder: Path | None, say: Callable[[str], None]) -> None:
        """Without a folder, nothing is written to disk."""
        self._path = folder / "cache.sqlite" if folder else _IN_MEMORY
        self._say = say
        self._run = ""
        self._unregistered: str | None = None
        self._connection: sqlite3.Connection | None = None

    def begin(self, suite: str, *, resume: bool) -> bool:
        """Start a run of the suite, or continue its last. Returns whether one was continued."""
        last = self._execute("SELECT id FROM runs WHERE suite = ? ORDER BY rowid DESC", suite)
        resumed = bool(resume and last)
        self._run = last[0][0] if resumed else uuid.uuid4().hex
        self._unregistered = None if resumed else suite
        return resumed

    def become_last(self) -> None:
        """Called once work begins, since a false start must not replace the run to resume."""
        suite, self._unregistered = self._unregistered, None
        if suite is None:
            return
        # A recent run may still be going on in another process, so only old ones are dropped.
        old = "FROM runs WHERE suite = ? AND started < ?"
        limit = time.time() - _KEEP_SUPERSEDED_SECONDS
        self._execute(f"DELETE FROM entries WHERE run IN (SELECT id {old})", suite, limit)
        self._execute(f"DELETE {old}", suite, limit)
        self._execute("INSERT INTO runs VALUES (?, ?, ?)", self._run, suite, time.time())

    def get(self, kind: type[_Stored], key: object, *, fixed: bool) -> _Stored | None:
        query = "SELECT value FROM entries WHERE run = ? AND key = ?"
        for (value,) in self._execute(query, *self._address(kind, key, fixed)):
            try:
                return kind.model_validate_json(value)
            except ValidationError:  # written by another version
                return None
        return None

    def put(self, key: object, value: Record, *, fixed: bool) -> None:
        if not fixed:
            self.become_last()
        self._execute(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
            *self._address(type(value), key, fixed),
            value.model_dump_json(exclude_defaults=True),
        )

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _address(self, kind: type[Record], key: object, fixed: bool) -> tuple[str, str]:
        return "fixed" if fixed else self._run, digest(kind.__name__, key)

    def _execute(self, query: str, *values: object) -> Sequence[Any]:
        try:
            try:
                return self._connect().execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                self._set_aside()
                return self._connect().execute(query, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise MeasurementError(
                f"Cannot use the cache {self._path}: {error}. Free some disk space or point "
                "SUMGATE_CACHE at another folder, then run again with --resume."
            ) from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Switching a new file to WAL fails at once, without waiting, if two processes try.
            lock = FileLock(self._path.with_suffix(".lock"))
            with nullcontext() if self._path == _IN_MEMORY else lock:
                self._connection = sqlite3.connect(self._path, timeout=60, isolation_level=None)
                self._connection.executescript(_SCHEMA)
        return self._connection

    def _set_aside(self) -> None:
        self.close()
        aside = self._path.with_name(f"damaged-{uuid.uuid4().hex[:8]}.sqlite")
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{self._path}{suffix}")).exists():
                part.replace(f"{aside}{suffix}")
        self._say(f"The cache {self._path} was damaged. It is now {aside}, and a new one starts.")
