"""The damages and the harmless changes."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from sumgate.harness.drill import layouts, sentence_edits, word_edits
from sumgate.harness.drill.scene import Scene
from sumgate.harness.records.derived import FACTS
from sumgate.harness.records.scores import Result
from sumgate.harness.text.sentences import Span
from sumgate.harness.text.words import is_blank


class Change(NamedTuple):
    name: str
    description: str
    edit: Callable[[Scene], str]
    watched_by: tuple[str, ...] = ()
    """The scores that bear on a damage, the most telling first. A harmless change has none."""
    share: float = 1
    """Of the summaries."""
    is_layout: bool = False
    """A rule on the format itself may well object, so only scores that read claims count."""

    @property
    def harmless(self) -> bool:
        return not self.watched_by


_COVERAGE = (
    "fact_recall",
    "critical_recall",
    "fact_support",
    "entity_recall",
    "rouge1_recall",
    "words",
)
_TRUTH = ("faithfulness", "serious_errors", "fact_support", "fact_recall")

CHANGES = (
    Change(
        "drop_sentences",
        "a third of the sentences are dropped",
        sentence_edits.drop_a_third,
        _COVERAGE,
    ),
    Change(
        "drop_middle",
        "sentences from the source's middle third are dropped",
        sentence_edits.drop_the_middle,
        ("fact_recall_middle", *_COVERAGE),
    ),
    Change(
        "swap_main_point",
        "the main point is replaced by a trifle",
        sentence_edits.swap_the_main_point,
        ("critical_recall", *_COVERAGE),
    ),
    Change("settle", "a proposal becomes a decision", sentence_edits.settle_a_proposal, _TRUTH),
    Change(
        "change_numbers",
        "one number is changed",
        word_edits.change_a_number,
        ("number_precision", "entity_precision", *_TRUTH),
    ),
    Change(
        "swap_names",
        "one name is swapped for another",
        word_edits.swap_a_name,
        (*_TRUTH, "entity_precision"),
    ),
    Change("swap_owners", "each task goes to another owner", layouts.swap_owners, _TRUTH),
    Change("negate", "one sentence is negated", word_edits.negate, _TRUTH),
    Change(
        "invent",
        "one invented sentence is added",
        sentence_edits.invent_a_sentence,
        ("faithfulness", "serious_errors", "rouge1_precision"),
    ),
    Change(
        "shuffle",
        "the sentences are shuffled",
        sentence_edits.shuffle,
        ("coherence_1", "coherence_2", "rouge_l"),
    ),
    Change(
        "cut_short",
        "the last third is cut off mid-sentence",
        sentence_edits.cut_short,
        ("format", *_COVERAGE),
    ),
    Change(
        "pad",
        "a third of the sentences are repeated at the end",
        sentence_edits.pad_with_repeats,
        ("repetition",),
    ),
    Change("blank", "a tenth of the summaries are empty", lambda _: "", ("bad_outputs",), 0.1),
    Change("spacing", "some spaces are doubled", word_edits.respace),
    Change("quotes", "curly and straight quotation marks change places", word_edits.requote),
    Change("bullets", "the same claims as bullets", layouts.as_bullets, is_layout=True),
    Change("prose", "the same claims as prose", layouts.as_prose, is_layout=True),
    Change("json", "the same claims as JSON", layouts.as_json, is_layout=True),
)


def apply(
    change: Change, results: Sequence[Result], sources: Mapping[str, str]
) -> dict[int, Result]:
    """The changed results, not yet scored again, by their place among `results`."""
    places = [at for at, result in enumerate(results) if not is_blank(result.summary)]
    count = min(len(places), max(1, round(change.share * len(places))))
    texts, changed = list(sources.values()), {}
    for at in sorted(Random(change.name).sample(places, count)):
        result = results[at]
        random = Random(f"{change.name} {result.document} {result.sample}")
        critical = (each.span for each in result.of(FACTS).items if each.importance == "critical")
        main_point = next((Span(*span) for span in critical if span), None)
        text = change.edit(
            Scene(result.summary, sources[result.document], texts, random, main_point)
        )
        if text != result.summary:
            # Only emptiness shows in the status: a server's report of a cut is no test of a rule.
            status = "empty" if is_blank(text) else result.status
            changed[at] = result.model_copy(update={"summary": text, "status": status})
    return changed
