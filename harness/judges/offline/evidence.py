"""What a text offers for a statement, before any checking model is asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.judges.offline.conflicts import conflicts
from sumgate.harness.text.figures import figures_in
from sumgate.harness.text.passages import Passages
from sumgate.harness.text.retrieval import ranking
from sumgate.harness.text.sentences import Span
from sumgate.harness.text.tokens import estimate_tokens
from sumgate.harness.text.typography import one_line

_CLOSE_SENTENCES, _QUOTED_SENTENCES = 3, 2
# By an estimate that runs about a tenth high. Checking models read 512 tokens.
_WHOLE_TOKENS, _WIDE_TOKENS = 520, 360
_SHORT_TOKENS, _EXCHANGE_TOKENS = 200, 170


class Evidence(NamedTuple):
    hypothesis: str
    """The statement, with the text's own spelling of the figures that both have."""
    nearest: str
    """The few sentences that bear on it most. `close` and `wide` add more around them."""
    close: str
    wide: str
    read: frozenset[int]
    """The sentences of `wide`."""
    quote: str
    leads: str
    """The closest of them, with the very closest first, for a reader who may see only the start."""
    span: Span
    """Of the sentence that bears on it most."""
    coverage: float
    """The share of the statement's terms that the closest sentences hold."""
    similarity: float
    is_verbatim: bool
    conflicts: bool
    lacks_figure: bool


def _bare(sentence: str) -> str:
    return sentence.casefold().strip(". ")


def find_evidence(passages: Passages, statement: str, similarity: NDArray[np.float64]) -> Evidence:
    """`similarity` is the statement's to each sentence, in meaning."""
    statement, index = one_line(statement), passages.index
    relevance = index.overlap(statement) + similarity
    closest = index.covering(statement, relevance, _CLOSE_SENTENCES)
    chosen: Sequence[int] = range(len(passages.sentences))
    if passages.tokens + estimate_tokens(statement) > _WHOLE_TOKENS:
        chosen = passages.around(ranking(relevance), _WIDE_TOKENS, estimate_tokens, first=closest)
    read = frozenset({*chosen, *closest})
    close, wide = passages.premise(closest), passages.premise(read)
    if passages.tokens <= _SHORT_TOKENS:
        close = wide
    elif passages.is_dialogue:
        # A turn means little without the question before it and the reply after it.
        chosen = passages.around([], _EXCHANGE_TOKENS, estimate_tokens, first=closest)
        close = passages.premise({*chosen, *closest})
    figures, quote = figures_in(statement), passages.text(closest)
    same = (passages.sentences[number] for number in closest)
    return Evidence(
        hypothesis=figures.spelt_as_in(figures_in(quote)) if figures else statement,
        nearest=passages.premise(closest),
        close=close,
        wide=wide,
        read=read,
        quote=quote,
        leads=" … ".join(passages.text([number]) for number in closest[:_QUOTED_SENTENCES]),
        span=passages.sentences[closest[0]].span,
        coverage=index.coverage(statement, closest),
        similarity=float(similarity.max()),
        is_verbatim=any(_bare(statement) in map(_bare, each.wordings) for each in same),
        conflicts=conflicts(statement, quote, wide),
        lacks_figure=bool(figures and figures.kinds_unknown_to(figures_in(wide))),
    )
