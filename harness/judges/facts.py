"""Facts for documents that have none, and each fact's place in its source."""

import numpy as np

from sumgate.harness.records.documents import Fact
from sumgate.harness.text.claims import read_claims
from sumgate.harness.text.passages import source_passages
from sumgate.harness.text.salience import centrality, term_vectors
from sumgate.harness.text.words import count_words, terms

FACTS_FROM_SOURCE = 9
_LEAST_OVERLAP = 0.2


def _could_be_fact(sentence: str) -> int:
    """A summary can hardly keep all of a long sentence; a question or a filler states nothing."""
    states = len(set(terms(sentence))) >= 6 and not sentence.rstrip('"」').endswith(("?", "？"))
    return states * (1 + (count_words(sentence) <= 35))


def _from_source(text: str) -> list[str]:
    """The most central sentence of each ninth, so that all three thirds have facts."""
    found = source_passages(text).sentences
    sentences = [sentence.labelled for sentence in found]
    if len(sentences) <= FACTS_FROM_SOURCE:
        return sentences
    # A speaker's name opens every turn, and would make "Yes." central.
    spoken = [sentence.text for sentence in found]
    scores = centrality(term_vectors(spoken)) + np.array([_could_be_fact(each) for each in spoken])
    parts = np.array_split(np.arange(len(sentences)), FACTS_FROM_SOURCE)
    return [sentences[part[scores[part].argmax()]] for part in parts]


def extracted_facts(text: str, is_reference: bool) -> list[str]:
    """A reference's claims, or some of a source's own sentences. No model is needed."""
    return [claim.text for claim in read_claims(text)] if is_reference else _from_source(text)


def locate_facts(facts: tuple[Fact, ...], text: str) -> tuple[Fact, ...]:
    """Give each fact the place of the sentence that holds most of it, if one holds enough."""
    passages = source_passages(text)
    index = passages.index

    def located(fact: Fact) -> Fact:
        if fact.position is not None or not index.sentences:
            return fact
        overlap = index.overlap(fact.text)
        if overlap.max() < _LEAST_OVERLAP:
            return fact
        span = passages.sentences[int(overlap.argmax())].span
        return fact.model_copy(update={"position": round(sum(span) / 2 / len(text), 6)})

    return tuple(map(located, facts))
