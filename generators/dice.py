"""Seeded choices that are the same on every platform and Python version."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from sumgate.harness.basics.record import digest

T = TypeVar("T")


class Dice:
    """Uses only `Random.random`: Python promises a stable sequence for no other method."""

    def __init__(self, *key: str | int) -> None:
        self._next = random.Random(int(digest(*key), 16)).random

    def below(self, count: int) -> int:
        return int(self._next() * count)

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._next())

    def scatter(self, item: T, among: list[T]) -> None:
        """Insert the item at any place, the two ends included."""
        among.insert(self.below(len(among) + 1), item)
