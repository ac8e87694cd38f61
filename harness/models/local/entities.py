"""Named entities through a spaCy pipeline: any spaCy model, or a hub model as a component."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sumgate.harness.basics.errors import InputError
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.hub import loading, model_label
from sumgate.harness.models.local.encoders import Encoder
from sumgate.harness.text.chunks import chunk_spans


def _is_spacy_model(model: str) -> bool:
    return (Path(model) / "config.cfg").exists() or not ("/" in model or Path(model).is_dir())


def recogniser_label(model: str) -> str:
    if _is_spacy_model(model) and not Path(model).is_dir():
        if not (model.isidentifier() and find_spec(model)):
            raise InputError(
                f"The spaCy model {model} is not installed. Run: python -m spacy download {model}"
            )
        return f"{model}@{metadata.version(model)}"
    return model_label(model)


class _TokenClassifier:
    """A spaCy component that sets `doc.ents` from a transformer's word labels."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Any], **_: Any) -> Iterator[Any]:
        from spacy.util import filter_spans

        docs, encoder = list(stream), self._encoder
        windows = [
            (number, span)
            for number, doc in enumerate(docs)
            for span in chunk_spans(doc.text, encoder.limit - 2, encoder.count)
        ]
        found: list[list[Any]] = [[] for _ in docs]
        for at, encoding, logits in encoder.run([span.of(docs[n].text) for n, span in windows]):
            number, window = windows[at]
            for start, end, kind in self._entities(encoding, logits.argmax(-1).tolist()):
                start, end = window.start + start, window.start + end
                found[number].append(
                    docs[number].char_span(start, end, kind, alignment_mode="expand")
                )
        for doc, spans in zip(docs, found, strict=True):
            doc.ents = filter_spans(filter(None, spans))
            yield doc

    def _entities(self, encoding: Any, labels: list[int]) -> list[tuple[int, int, str]]:
        """A word takes the label of its first piece, which is the one that models are taught."""
        entities: list[tuple[int, int, str]] = []
        previous, kind = None, ""
        for word, (start, end), label in zip(
            encoding.word_ids, encoding.offsets, labels, strict=False
        ):
            if word is None:
                continue
            if word != previous:
                mark, _, new = self._encoder.labels[label].rpartition("-")
                new = "" if new == "O" else new
                if new and (mark == "B" or new != kind):
                    entities.append((start, end, new))
                previous, kind = word, new
            if kind:
                entities[-1] = (entities[-1][0], end, kind)
        return entities


@cache
def _register_component() -> None:
    from spacy.language import Language

    @Language.factory("sumgate_token_classifier")
    def make(nlp: Any, name: str) -> _TokenClassifier:
        return _TokenClassifier(nlp.meta.pop("sumgate_encoder"))


def _pipeline(model: str, runtime: Runtime) -> Any:
    with loading(model, quietly=True):  # spaCy imports torch
        import spacy

    def load() -> Any:
        with loading(model):
            return spacy.load(model)

    if _is_spacy_model(model):
        return runtime.pool.get(("spacy", recogniser_label(model)), load)
    _register_component()
    nlp = spacy.blank("xx")
    nlp.meta["sumgate_encoder"] = Encoder.shared(model, "AutoModelForTokenClassification", runtime)
    nlp.add_pipe("sumgate_token_classifier", name="ner")
    return nlp


def entity_pipeline(model: str, runtime: Runtime) -> Any:
    """Call it on the runtime's own thread."""
    return runtime.shared(("entities", model), lambda: _pipeline(model, runtime))
