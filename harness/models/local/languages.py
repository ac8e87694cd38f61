"""Which local models know only English."""

from sumgate.harness.records.scores import ENGLISH_ONLY
from sumgate.harness.text.languages import language_of

_ENGLISH_MODELS = (
    "deberta-v3", "nli-roberta", "nli-distilroberta", "nli-minilm", "bart-large", "roberta-large",
    "roberta-base", "all-minilm", "all-mpnet", "bert-base-ner", "bert-large-ner", "bleurt-base",
    "bleurt-large", "bleurt-tiny", "ms-marco", "en_core_web", "nomic-embed-text-v1", "e5-small-v2",
    "bert-base-uncased", "bert-base-cased", "distilbert-base-uncased", "distilroberta",
    "minicheck", "factcg", "nli-deberta", "deberta-large", "deberta-base", "flan-t5", "modernbert",
)  # fmt: skip


def reads_only_english(model: str) -> bool:
    return model.rpartition("/")[2].lower().startswith(_ENGLISH_MODELS)


def cannot_read(model: str, instead: str, *texts: str) -> str | None:
    """Why the score does not apply, if the model knows only English and a text is not English."""
    if reads_only_english(model) and "other" in map(language_of, texts):
        return (
            f"{model} {ENGLISH_ONLY}, and the text is in another language. "
            f"Use a multilingual model, such as {instead}."
        )
    return None
