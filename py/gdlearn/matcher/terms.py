"""The value of each core term at every node."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from gdlearn.arrays import Array, Flags, Rows
from gdlearn.graph import UNKNOWN, Graph
from gdlearn.language import core
from gdlearn.matcher.columns import column_values
from gdlearn.matcher.structure import Block, Structure
from gdlearn.matcher.values import Values, values_of


class _TopTwo(NamedTuple):
    """What siblings' leads share: the largest value, its gap to the next, and where all are defined."""

    best: Array
    gap: Array
    defined: Flags | None
    magnitude: int


class Evaluator:
    """Evaluates terms on one graph, each once. The list of terms may grow between calls."""

    def __init__(self, graph: Graph, terms: Sequence[core.Term], structure: Structure | None = None) -> None:
        self.graph = graph
        self.terms = terms
        self.structure = structure or Structure(graph)
        self._values: dict[int, Values] = {}
        self._rankings: dict[tuple[int, ...], _TopTwo] = {}

    def holds(self, condition: core.Condition) -> Flags:
        return self.values(condition.term).within(condition.low, condition.high)

    def values(self, position: int) -> Values:
        if position not in self._values:
            self._values[position] = self._evaluate(self.terms[position])
        return self._values[position]

    def _evaluate(self, term: core.Term) -> Values:
        match term:
            case core.Given(label):
                codes = self.graph.label_codes
                assert codes is not None
                is_label = np.array([str(each) == label for each in self.graph.classes] + [False])
                return values_of(is_label[codes].astype(np.int64), codes != UNKNOWN)
            case core.Aggregate(fold, operand, scope, gain):
                values = self.values(operand)
                return _joined(_fold(fold, block, values, gain) for block in self.structure.blocks(scope))
            case core.EdgeAggregate(fold, column, scope, gain):
                values = column_values(column, self.graph.edge_features)
                return _fold(fold, Block(self.structure.incidence(scope)), values, gain)
            case core.Agreement(operand, scope, gain):
                values = self.values(operand)
                return _joined(_agreement(block, values, gain) for block in self.structure.blocks(scope))
            case core.Scaled(operand, factor):
                values = self.values(operand)
                return values_of(values.widened(factor) * factor, values.defined)
            case core.Lead(operand, rivals):
                own = self.values(operand)
                top = self._top_two(tuple(sorted((operand, *rivals))))
                strongest_rival = top.best - (own.numbers == top.best) * top.gap
                return values_of(own.numbers - strongest_rival, top.defined, 2 * top.magnitude)
        return column_values(term, self.graph.features)

    def _top_two(self, positions: tuple[int, ...]) -> _TopTwo:
        if positions not in self._rankings:
            sides = [self.values(each) for each in positions]
            first, other, *rest = (side.numbers for side in sides)
            best, second = np.maximum(first, other), np.minimum(first, other)
            for numbers in rest:
                best, second = np.maximum(best, numbers), np.maximum(second, np.minimum(best, numbers))
            masks = [side.defined for side in sides if side.defined is not None]
            defined = reduce(np.logical_and, masks) if masks else None
            magnitude = max(side.magnitude for side in sides)
            self._rankings[positions] = _TopTwo(best, best - second, defined, magnitude)
        return self._rankings[positions]


def _fold(fold: core.Fold, block: Block, values: Values, gain: int) -> Values:
    scope, divisors, filled = block.matrix, block.divisors, block.filled
    if fold == "count":
        return values_of(scope @ (values.numbers != 0).astype(np.int64), None, block.largest)
    if values.defined is not None and fold != "sum":
        present = scope @ values.defined.astype(np.int64)
        divisors, filled = np.maximum(present, 1), present > 0
    if fold in ("max", "min"):
        choose, beaten = (np.maximum, -values.magnitude) if fold == "max" else (np.minimum, values.magnitude)
        numbers = values.numbers.copy()
        numbers[~values.mask] = beaten
        return values_of(_reduce_rows(choose, scope, numbers[scope.indices]), filled, values.magnitude)
    numbers = values.widened(block.largest * gain)
    total = (
        _reduce_rows(np.add, scope, numbers[scope.indices]) if numbers.dtype == object else scope @ numbers
    )
    if fold == "sum":
        return values_of(total, None, values.magnitude * block.largest)
    total *= gain
    total //= divisors
    return values_of(total, filled, values.magnitude * gain)


def _agreement(block: Block, values: Values, gain: int) -> Values:
    scope, own = block.matrix, slice(block.first_row, block.first_row + len(block.sizes))
    defined = values.mask[scope.indices]
    equal = defined & (values.numbers[scope.indices] == np.repeat(values.numbers[own], block.sizes))
    agreeing, present = (_reduce_rows(np.add, scope, flags.astype(np.int64)) for flags in (equal, defined))
    share = values_of(agreeing).widened(gain) * gain // np.maximum(present, 1)
    return values_of(share, (present > 0) & values.mask[own])


def _reduce_rows(combine: np.ufunc, scope: Rows, entries: Array) -> Array:
    """Combine the entries of each row; 0 for an empty row."""
    result = np.zeros(scope.shape[0], dtype=entries.dtype)
    filled = np.flatnonzero(np.diff(scope.indptr))
    result[filled] = combine.reduceat(entries, scope.indptr[filled])
    return result


def _joined(blocks: Iterable[Values]) -> Values:
    parts = list(blocks)
    if len(parts) == 1:
        return parts[0]
    return values_of(np.concatenate([p.numbers for p in parts]), np.concatenate([p.mask for p in parts]))
