"""Changes to whole sentences. A summary that offers no chance comes back as it is."""

import re

from sumgate.harness.drill.scene import Scene
from sumgate.harness.judges.facts import locate_facts
from sumgate.harness.records.documents import Fact
from sumgate.harness.text.passages import source_passages
from sumgate.harness.text.sentences import ends_sentence
from sumgate.harness.text.substance import is_question, shared_terms
from sumgate.harness.text.words import count_words, first_words, is_latin

# They could end a summary of almost anything, and hold no name or number to give them away.
_INVENTIONS = (
    "An independent review later confirmed these conclusions.",
    "The matter has since been referred to the regulator.",
    "Most of those involved now consider the approach a failure.",
    "Funding for the work was withdrawn soon afterwards.",
    "A second attempt is planned for early next year.",
    "Critics say that the costs were deliberately understated.",
    "The decision led to several resignations.",
    "Similar results have been reported in other countries.",
)


_SETTLED = {
    re.compile(
        r"\b(?:proposed|suggested|recommended|considered)(?= (?!that\b|to\b)\w)"
    ): "decided on",
    re.compile(
        r"\b(?:proposed|suggested|recommended|offered|hopes?|wants?)(?= (?:that|to)\b)"
    ): "decided",
    re.compile(r"\b(?:may|might|could)\b(?! not)"): "will now definitely",
}


def _a_third(scene: Scene) -> list[int]:
    count = len(scene.spans)
    return sorted(scene.random.sample(range(count), max(1, round(count / 3))))


def _without(scene: Scene, dropped: list[int]) -> str:
    """Losing every sentence is another damage, so such a summary is left alone."""
    kept = [sentence for at, sentence in enumerate(scene.sentences) if at not in dropped]
    return scene.laid_out(kept) if kept and dropped else scene.summary


def drop_a_third(scene: Scene) -> str:
    return _without(scene, _a_third(scene))


def drop_the_middle(scene: Scene) -> str:
    located = locate_facts(tuple(Fact(text=each) for each in scene.sentences), scene.source)
    return _without(scene, [at for at, each in enumerate(located) if each.third == "middle"])


def invent_a_sentence(scene: Scene) -> str:
    if not is_latin(scene.summary):
        return scene.summary
    sentences = scene.sentences
    sentences.insert(scene.random.randint(1, len(sentences)), scene.random.choice(_INVENTIONS))
    return scene.laid_out(sentences)


def swap_the_main_point(scene: Scene) -> str:
    """For the source's least related sentence. Unless a judge has found it, it is the first."""
    start = scene.main_point.start if scene.main_point else 0
    stated = (
        each for each in scene.spans if each.end > start and count_words(each.of(scene.summary)) > 3
    )
    said = (each for each in source_passages(scene.source).sentences if not is_question(each.text))
    trifles = [each.reported for each in said if count_words(each.text) > 3]
    if not ((main := next(stated, None)) and trifles):
        return scene.summary
    trifle = min(trifles, key=lambda each: shared_terms(each, scene.summary))
    return scene.summary if trifle in scene.summary else scene.replacing(*main, trifle)


def settle_a_proposal(scene: Scene) -> str:
    found = [match for hedge in _SETTLED for match in hedge.finditer(scene.summary)]
    if not found:
        return scene.summary
    match = scene.random.choice(found)
    return scene.replacing(*match.span(), _SETTLED[match.re])


def shuffle(scene: Scene) -> str:
    sentences = scene.sentences
    if len(set(sentences)) < 2:
        return scene.summary
    while sentences == scene.sentences:
        scene.random.shuffle(sentences)
    return scene.laid_out(sentences)


def cut_short(scene: Scene) -> str:
    words = count_words(scene.summary) * 2 // 3
    while words and ends_sentence(first_words(scene.summary, words)):
        words -= 1
    return first_words(scene.summary, words) if words else scene.summary


def pad_with_repeats(scene: Scene) -> str:
    sentences = scene.sentences
    return scene.laid_out([*sentences, *(sentences[at] for at in _a_third(scene))])
