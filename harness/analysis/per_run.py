"""What several reports need of one run is worked out once."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sumgate.harness.records.runs import Run

_Rest = ParamSpec("_Rest")
_Value = TypeVar("_Value")


def once_per_run(
    function: Callable[Concatenate[Run, _Rest], _Value],
) -> Callable[Concatenate[Run, _Rest], _Value]:
    """A result is kept for as long as its run, so it must not refer to the run."""
    known: dict[object, _Value] = {}

    @wraps(function)
    def remembered(run: Run, /, *arguments: _Rest.args, **options: _Rest.kwargs) -> _Value:
        if (key := (id(run), arguments, *options.items())) not in known:
            known[key] = function(run, *arguments, **options)
            weakref.finalize(run, known.pop, key, None)
        return known[key]

    return remembered
