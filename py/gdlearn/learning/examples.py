"""The vocabulary's exact values on the nodes that the search sees, as ranks."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from gdlearn.arrays import Array, Flags, Ints
from gdlearn.graph import UNKNOWN
from gdlearn.language import syntax
from gdlearn.language.lowering import Lowering, Quantity
from gdlearn.learning.columns import decimal
from gdlearn.learning.rounding import roundest_between
from gdlearn.learning.task import Task
from gdlearn.learning.vocabulary import RESOLUTION, Entry, Vocabulary
from gdlearn.matcher import Evaluator

UNDEFINED = -1


@dataclass(frozen=True)
class RankedTerm:
    """`ranks` holds each example's position in the sorted `levels`, or UNDEFINED."""

    entry: Entry
    levels: Array
    ranks: Ints
    unit: Quantity | None

    def interval(self, low: int, high: int) -> syntax.Interval:
        """The roundest interval that holds just the levels from `low` to `high`."""
        return syntax.Interval(
            roundest_between(self._value(low), self._value(low - 1)) if low > 0 else None,
            roundest_between(self._value(high), self._value(high + 1))
            if high + 1 < len(self.levels)
            else None,
        )

    def _value(self, rank: int) -> Decimal:
        if self.unit is None:
            return decimal(self.levels[rank])
        exponent = len(str(self.unit.step.numerator)) - len(str(self.unit.step.denominator))
        return Decimal(f"{int(self.levels[rank]) + self.unit.offset}e{exponent}")


def rank_terms(task: Task, vocabulary: Vocabulary, rows: Ints) -> list[RankedTerm]:
    """Terms that tell no examples apart, or no differently from an earlier one, are left out."""
    lowering = Lowering(vocabulary.scales, RESOLUTION)
    evaluator = Evaluator(task.graph, lowering.terms, task.structure)
    blinded = [(fold, _without_labels(task, fold, lowering)) for fold in task.folds()]
    ranked: dict[bytes, RankedTerm] = {}
    for done, entry in enumerate(vocabulary.entries):
        task.progress("terms", done + 1, len(vocabulary.entries))
        if task.clock.expired() and done >= len(task.classes):
            break
        unit = None
        if isinstance(entry.term, syntax.Feature):
            numbers = task.graph.features.column(entry.term.name)
            defined: Flags = ~np.isnan(numbers)
        else:
            unit = lowering.quantity(entry.term, Fraction(RESOLUTION))
            values = evaluator.values(unit.term)
            numbers, defined = values.numbers.copy(), values.mask.copy()
            # A labelled node must look as an unlabelled one will: without its own label coming back.
            for fold, blind in blinded if entry.returns_label else ():
                values = blind.values(unit.term)
                numbers[fold], defined[fold] = values.numbers[fold], values.mask[fold]
        present = defined[rows]
        levels, positions = np.unique(numbers[rows][present], return_inverse=True)
        ranks = np.full(len(rows), UNDEFINED, dtype=np.int32)
        ranks[present] = positions
        if len(levels) + (not present.all()) > 1:
            ranked.setdefault(ranks.tobytes(), RankedTerm(entry, levels, ranks, unit))
    return list(ranked.values())


def _without_labels(task: Task, hidden: Ints, lowering: Lowering) -> Evaluator:
    labels = task.graph.labels
    assert labels is not None
    labels[hidden] = UNKNOWN
    return Evaluator(task.graph.with_labels(labels), lowering.terms, task.structure)
