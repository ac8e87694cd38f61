"""Progress on standard error: a bar on a terminal, plain lines anywhere else."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

_SECONDS_BETWEEN_LINES, _SECONDS_BETWEEN_BARS = (5, 30), 0.3
_MOST_WHILE_UNFINISHED = 0.95
Reporter = Callable[[float], None]
_REPORTER: ContextVar[Reporter] = ContextVar("reporter", default=lambda _: None)


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def reporter() -> Reporter:
    """Takes each further share of the task at hand that is done, from any thread."""
    return _REPORTER.get()


@contextmanager
def _reporting_to(report: Reporter) -> Iterator[None]:
    token = _REPORTER.set(report)
    try:
        yield
    finally:
        _REPORTER.reset(token)


@contextmanager
def portion(share: float) -> Iterator[None]:
    """What is done inside is this share of the task at hand."""
    outer = reporter()
    with _reporting_to(lambda more: outer(share * more)):
        yield


class Progress:
    def __init__(self, label: str, total: int) -> None:
        self.label, self.total, self.done = label, total, 0
        self._under_way: dict[object, float] = {}
        self._started = time.monotonic()

    @contextmanager
    def task(self, count: int = 1) -> Iterator[None]:
        """Work on `count` of the items, which may say how far it has come."""
        key = object()
        self._under_way[key] = 0

        def report(more: float) -> None:
            if (so_far := self._under_way.get(key)) is not None:
                self._under_way[key] = min(so_far + count * more, count * _MOST_WHILE_UNFINISHED)

        try:
            with _reporting_to(report):
                yield
            self.done += count
        finally:
            del self._under_way[key]

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def share(self) -> float:
        return (self.done + sum(self._under_way.copy().values())) / (self.total or 1)

    def __str__(self) -> str:
        count, share = f"{self.label}: {self.done}/{self.total}", self.share
        if not 0 < share < 1:
            return count
        left = tqdm.format_interval(self.elapsed * (1 - share) / share)
        return f"{count}, {share:.0%} done, about {left} left"


def _keep_talking(state: Progress, finished: threading.Event) -> None:
    """On a timer, since a batch can take minutes and CI services end silent jobs."""
    least, most = _SECONDS_BETWEEN_LINES
    while not finished.wait(min(max(least, state.elapsed / 2), most)):
        say(str(state))


def _keep_drawing(state: Progress, finished: threading.Event) -> None:
    with tqdm(total=1, leave=False, file=sys.stderr, bar_format="{bar:20} {desc}") as bar:
        while not finished.wait(_SECONDS_BETWEEN_BARS):
            bar.n = min(state.share, 1)
            bar.set_description_str(str(state))


@contextmanager
def progress(label: str, total: int, *, shown: bool = True) -> Iterator[Progress]:
    state, finished, on_terminal = Progress(label, total), threading.Event(), sys.stderr.isatty()
    if not (shown and total):
        yield state
        return
    show = _keep_drawing if on_terminal else _keep_talking
    (thread := threading.Thread(target=show, args=(state, finished), daemon=True)).start()
    try:
        yield state
    finally:
        finished.set()
        thread.join()
    if not on_terminal:
        say(str(state))


def plural(count: int, singular: str, many: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else many or singular + 's'}"


def some_of(names: list[str] | tuple[str, ...], shown: int = 5) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
