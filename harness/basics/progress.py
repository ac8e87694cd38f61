"""Progress on standard error: a bar on a terminal, plain lines anywhere else."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yields a function to call with each count of finished items."""
    if sys.stderr.isatty():
        with tqdm(desc=label, total=total, leave=False, file=sys.stderr) as bar:
            yield bar.update
        return
    done, finished = 0, threading.Event()

    def advance(count: int) -> None:
        nonlocal done
        done += count

    def keep_talking() -> None:
        # On a timer, since a batch can take minutes and CI services end silent jobs.
        while not finished.wait(_SECONDS_BETWEEN_LINES):
            say(f"{label}: {done}/{total}")

    threading.Thread(target=keep_talking, daemon=True).start()
    try:
        yield advance
    finally:
        finished.set()
    if total:
        say(f"{label}: {done}/{total}")


def plural(count: int, singular: str, many: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else many or singular + 's'}"


def some_of(names: list[str] | tuple[str, ...], shown: int = 5) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
