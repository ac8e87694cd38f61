"""Which texts to make, whatever writes them."""

from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from sumgate.harness.basics.record import Record, listed
from sumgate.harness.records.documents import as_list

GRID = {"paragraphs": (6, 9, 12), "sentences": (5, 10, 15)}


def _once_each(values: tuple[object, ...]) -> tuple[object, ...]:
    if not values:
        raise ValueError("the list is empty: give a value, or leave the setting out")
    return tuple(dict.fromkeys(values))


Count = Annotated[int, Field(gt=0, strict=True)]
Sizes = Annotated[tuple[Count, ...], BeforeValidator(listed), AfterValidator(_once_each)]
Names = Annotated[tuple[str, ...], BeforeValidator(as_list), AfterValidator(_once_each)]


class Blueprint(NamedTuple):
    """One text to write. Plans that differ only in `sentences` share a list of facts."""

    paragraphs: int
    sentences: int
    number: int
    """Counts the texts of one size, from 1."""


class Design(Record):
    """Texts with one fact in each paragraph, at every pairing of the sizes."""

    texts: Count = 30
    """How many of each size."""
    paragraphs: Sizes = (9,)
    sentences: Sizes = (10,)
    """In each paragraph, counting its fact."""
    grid: StrictBool = False
    """Sets the sizes to 6, 9 and 12 paragraphs by 5, 10 and 15 sentences."""
    rotate: bool = False
    """Makes three documents of each text, with every paragraph in each third in turn."""
    domains: Names | None = None
    """The kinds of text, taken in turn. The default is all of them."""
    seed: int = 0

    @model_validator(mode="before")
    @classmethod
    def _fill_in_grid(cls, settings: object) -> object:
        if isinstance(settings, dict) and settings.get("grid") is True:
            return GRID | settings
        return settings

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.grid and (self.paragraphs, self.sentences) != tuple(GRID.values()):
            raise ValueError("`grid` sets `paragraphs` and `sentences`: give it or them, not both")
        if self.rotate and (uneven := [count for count in self.paragraphs if count % 3]):
            raise ValueError(
                f"`rotate` needs equal thirds: make `paragraphs` a multiple of 3, not {uneven[0]}"
            )
        return self

    def blueprints(self) -> list[Blueprint]:
        return [
            Blueprint(paragraphs, sentences, number)
            for paragraphs in self.paragraphs
            for sentences in self.sentences
            for number in range(1, self.texts + 1)
        ]
