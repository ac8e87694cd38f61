"""The comparison of a suite's summarizers, with the advice that follows from it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from sumgate.harness.analysis.leaderboard import (
    Board,
    Duel,
    Standing,
    behind_on,
    contenders,
    pick,
    quality_scores,
    rank,
    score_table,
)
from sumgate.harness.analysis.usage import delivery
from sumgate.harness.basics.progress import plural, some_of
from sumgate.harness.records.runs import Run
from sumgate.harness.records.series import number
from sumgate.reports.wording import dollars, duration

_ALL_PAIRS_UP_TO = 8
_NOTABLY_LONGER = 1.25


class Standings:
    """Made once a run, for the page and the Markdown summary."""

    def __init__(self, run: Run) -> None:
        self.run, self.table = run, score_table(run)
        self.spent = {name: delivery(run.results_of(name)) for name in run.summarizers}
        self.failing = {check.summarizer for check in run.checks if check.outcome == "fail"}

    @cached_property
    def boards(self) -> list[Board]:
        """The leading score's first. Empty where there is nothing to compare."""
        if len(self.run.summarizers) < 2 or self.run.stopped:
            return []
        boards = [rank(self.run, s, self.table[s]) for s in quality_scores(self.run)]
        return sorted(boards, key=lambda board: not board.standings)

    @cached_property
    def picked(self) -> Standing | None:
        return pick(self.boards, self.spent, self.failing) if self.boards else None

    def duels(self, board: Board) -> list[Duel]:
        """Every pair; among many summarizers, other scores pair only their best with the rest."""
        pairs = list(combinations(board.standings, 2))
        if board is not self.boards[0] and len(board.standings) > _ALL_PAIRS_UP_TO:
            pairs = pairs[: len(board.standings) - 1]
        return [board.duel(a, b) for a, b in pairs]

    @property
    def advice(self) -> list[str]:
        """Sentences: which to pick, who is tied, and what it costs."""
        board, picked = self.boards[0], self.picked
        sentences = list(self._reasons(board, picked) if picked else self._no_pick(board))
        if missing := [name for name, count in board.unranked.items() if count]:
            sentences.append(f"Not ranked, since some rows were not measured: {some_of(missing)}.")
        return sentences

    def _no_pick(self, board: Board) -> Iterator[str]:
        if not board.standings:
            yield f"None can be picked: no summarizer has a mean {board.score}."
            return
        yield f"None can be picked on {board.score}."
        yield board.untested or "Every ranked summarizer fails the gate."

    def _reasons(self, board: Board, picked: Standing) -> Iterator[str]:
        best, name = board.standings[0], picked.summarizer
        score = f"{board.score} {number(picked.mean)}"
        leader = f"{best.summarizer} ({number(best.mean)})"
        level = [each.summarizer for each in contenders(board)]
        tied = some_of([other for other in level if other != name])
        behind = behind_on(self.boards)
        if picked is best and not tied:
            yield f"Pick {name}: with {score} it is ahead of all the others."
        elif picked is best:
            yield f"Pick {name}: it has the best mean, {score}, but is tied with {tied}."
        elif best.summarizer in self.failing:
            yield f"Pick {name}, with {score}: {leader} has the best mean but fails the gate."
        else:
            cheapest = "" if behind else ", at the least cost"
            yield f"Pick {name}, with {score}: it is tied for best with {tied}{cheapest}."
        yield from (f"{other} is clearly worse on {worse}." for other, worse in behind.items())
        yield self._price(name)
        if picked is not best and name in level and (test := board.duel(best, picked).test):
            gap = number(max(board.sign * test.lower, board.sign * test.upper))
            documents = plural(len(self.run.documents), "document")
            yield f"On {documents}, {leader} could still be ahead by up to {gap}."
        grouped = (each.summarizer for each in board.standings if each.tied_with_best)
        if beaten := [other for other in grouped if other not in level]:
            yield (
                f"Although they share a letter, {best.summarizer} beats {some_of(beaten)} "
                "in a paired test."
            )
        rival = board.standings[1] if picked is best else best
        own, other = self.spent[name].words, self.spent[rival.summarizer].words
        if own and other and own > _NOTABLY_LONGER * other:
            yield (
                f"Its summaries are {own / other - 1:.0%} longer than those of "
                f"{rival.summarizer}, and length alone can move a score."
            )

    def _price(self, name: str) -> str:
        spent = self.spent[name]
        if spent.cost is None:
            cost = "Its cost is unknown"
        elif spent.cost:
            cost = f"It costs {dollars(1000 * spent.cost)} for 1,000 summaries"
        else:
            cost = "It has no model costs"
        time = "" if spent.seconds is None else f", and a summary takes {duration(spent.seconds)}"
        return f"{cost}{time}."
