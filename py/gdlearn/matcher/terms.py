"""The value of each core term at every node."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from gdlearn.arrays import Array, Flags, Rows
from gdlearn.graph import UNKNOWN, Graph
from gdlearn.language import core
from gdlearn.matcher.columns import column_values
from gdlearn.matcher.structure import Structure
from gdlearn.matcher.values import Values, values_of


class Evaluator:
    """Evaluates terms on one graph, each once. The list of terms may grow between calls."""

    def __init__(self, graph: Graph, terms: Sequence[core.Term], structure: Structure | None = None) -> None:
        self.graph = graph
        self.terms = terms
        self.structure = structure or Structure(graph)
        self._values: dict[int, Values] = {}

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
                return _joined(_fold(fold, block, values, gain) for _, block in self.structure.blocks(scope))
            case core.EdgeAggregate(fold, column, scope, gain):
                values = column_values(column, self.graph.edge_features)
                return _fold(fold, self.structure.incidence(scope), values, gain)
            case core.Agreement(operand, scope, gain):
                values = self.values(operand)
                return _joined(
                    _agreement(block, at, values, gain) for at, block in self.structure.blocks(scope)
                )
            case core.Scaled(operand, factor):
                values = self.values(operand)
                return values_of(values.widened(factor) * factor, values.defined)
            case core.Lead(operand, rivals):
                sides = [self.values(each) for each in (operand, *rivals)]
                masks = [side.defined for side in sides if side.defined is not None]
                strongest = reduce(np.maximum, (side.numbers for side in sides[1:]))
                return values_of(
                    sides[0].numbers - strongest, reduce(np.logical_and, masks) if masks else None
                )
        return column_values(term, self.graph.features)


def _fold(fold: core.Fold, scope: Rows, values: Values, gain: int) -> Values:
    if fold == "count":
        return values_of(scope @ (values.numbers != 0).astype(np.int64))
    sizes = np.diff(scope.indptr)
    present = sizes if values.defined is None else scope @ values.defined.astype(np.int64)
    if fold in ("max", "min"):
        choose, beaten = (np.maximum, -values.magnitude) if fold == "max" else (np.minimum, values.magnitude)
        numbers = values.numbers.copy()
        numbers[~values.mask] = beaten
        return values_of(_reduce_rows(choose, scope, numbers[scope.indices]), present > 0)
    numbers = values.widened(int(sizes.max(initial=1)) * gain)
    total = (
        _reduce_rows(np.add, scope, numbers[scope.indices]) if numbers.dtype == object else scope @ numbers
    )
    return (
        values_of(total) if fold == "sum" else values_of(total * gain // np.maximum(present, 1), present > 0)
    )


def _agreement(scope: Rows, first_row: int, values: Values, gain: int) -> Values:
    own = slice(first_row, first_row + scope.shape[0])
    defined = values.mask[scope.indices]
    equal = defined & (values.numbers[scope.indices] == np.repeat(values.numbers[own], np.diff(scope.indptr)))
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
