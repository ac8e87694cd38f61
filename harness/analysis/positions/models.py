"""The mixed models and paired tests of a position study, on one set of texts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from sumgate.harness.analysis.positions.effects import share_interval
from sumgate.harness.analysis.positions.evidence import Rows, by_text
from sumgate.harness.analysis.positions.layout import Layout, Panel, Rivals
from sumgate.harness.records.documents import THIRDS
from sumgate.harness.stats import (
    ConditionFit,
    Interval,
    NotEstimableError,
    PairedT,
    compare_conditions,
    paired_t,
)
from sumgate.harness.stats.checks import Floats

MOST_CONDITIONS = 40
"""Beyond this, the letters of all pairs are too slow to find and too long to read."""
_ONE_TEXT = "The model needs usable summaries of at least two texts."


@dataclass(frozen=True)
class Fitted:
    formula: str
    names: tuple[str, ...]
    """The summarizers that it compares."""
    comparison: ConditionFit | None
    letters: dict[Hashable, str]
    """By summarizer, or by summarizer and third."""
    problem: str | None = None
    """Why there is no comparison."""


@dataclass(frozen=True)
class Models:
    scores: dict[str, Interval]
    """Observed recall of all facts, for the summarizers with usable summaries."""
    retrieval: dict[Panel, Fitted]
    score_fits: tuple[Fitted, ...]
    map_against_stuff: dict[Rivals, PairedT | None]
    """Of Map's score minus Stuff's. None with fewer than two texts in common."""


def fit_models(rows: dict[str, Rows], texts: int, layout: Layout) -> Models:
    tables = {name: by_text(own, texts, "score") for name, own in rows.items()}
    scores = {name: shares for name, (shares, _) in tables.items()}
    designs: dict[tuple[str, ...], Mapping[str, tuple[str, ...]]] = {
        ("Model", "Method"): layout.crossed,
        ("Model",): {name: (name,) for name in layout.one_way},
    }
    return Models(
        scores={name: found for name, table in tables.items() if (found := share_interval(*table))},
        retrieval={panel: _retrieval(panel.names, rows) for panel in layout.panels},
        score_fits=tuple(
            _score(factors, cells, scores) for factors, cells in designs.items() if len(cells) > 1
        ),
        map_against_stuff={
            pair: _paired(scores[pair.map], scores[pair.stuff]) for pair in layout.rivals
        },
    )


def _retrieval(names: tuple[str, ...], rows: dict[str, Rows]) -> Fitted:
    formula = f"Retrieved ~ {'Method * ' * (len(names) > 1)}Position + (1|Id)"
    # The model takes each outcome for a fresh trial, which a repeated summary is not.
    first = {name: rows[name][rows[name]["first"]] for name in names}
    table = np.concatenate(list(first.values()))
    if len(np.unique(table["text"])) < 2:
        return Fitted(formula, names, None, {}, _ONE_TEXT)
    if not np.ptp(table["kept"]):
        fate = "Every fact was kept" if table["kept"][0] else "No fact was kept"
        return Fitted(formula, names, None, {}, f"{fate}, so there is no difference to test.")
    conditions = [(name, THIRDS[i]) for name, own in first.items() for i in own["third"].tolist()]
    groups, factors = table["text"].tolist(), ("Method", "Position")
    try:
        found = compare_conditions(table["kept"], conditions, groups, "logistic", factors=factors)
    except NotEstimableError as error:
        return Fitted(formula, names, None, {}, str(error))
    return Fitted(formula, names, found, {mean.condition: mean.letters for mean in found.means})


def _score(
    factors: tuple[str, ...], cells: Mapping[str, tuple[str, ...]], scores: dict[str, Floats]
) -> Fitted:
    formula, names = f"Score ~ {' * '.join(factors)} + (1|Id)", tuple(cells)
    if len(names) > MOST_CONDITIONS:
        problem = f"The model compares at most {MOST_CONDITIONS} summarizers, not {len(names)}."
        return Fitted(formula, names, None, {}, problem)
    table = np.array([scores[name] for name in names])
    owners, texts = np.nonzero(~np.isnan(table))
    if len(np.unique(texts)) < 2:
        return Fitted(formula, names, None, {}, _ONE_TEXT)
    conditions = [cells[names[owner]] for owner in owners.tolist()]
    try:
        found = compare_conditions(
            table[owners, texts], conditions, texts.tolist(), factors=factors
        )
    except NotEstimableError as error:
        return Fitted(formula, names, None, {}, str(error))
    name_of: dict[Hashable, str] = {cell: name for name, cell in cells.items()}
    return Fitted(formula, names, found, {name_of[m.condition]: m.letters for m in found.means})


def _paired(a: Floats, b: Floats) -> PairedT | None:
    both = ~np.isnan(a - b)
    return paired_t(a[both], b[both]) if both.sum() > 1 else None
