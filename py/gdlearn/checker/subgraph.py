"""The exact value of each term on one concrete subgraph."""

import math
import operator
from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cache

import numpy as np

from gdlearn.graph import UNKNOWN, Graph, Table
from gdlearn.language import core

COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class Inputs:
    """What is the same on every subgraph: the ends of each edge, and terms that read a single row."""

    def __init__(self, plan: core.Plan, graph: Graph) -> None:
        self.terms, self.graph = plan.terms, graph
        self.ends: list[tuple[int, int]] = np.column_stack([graph.sources, graph.targets]).tolist()
        self.part: list[int] = (
            [0] * graph.n_nodes if graph.graph_index is None else graph.graph_index.tolist()
        )
        self.at_nodes = cache(lambda position: self._column(self.terms[position], graph.features))
        self.at_edges = cache(lambda term: self._column(term, graph.edge_features))

    def _column(self, term: core.Term, table: Table) -> list[int | None]:
        match term:
            case core.Constant(value):
                return [value] * len(table)
            case core.Tally(checks):
                total = np.zeros(len(table), dtype=np.int64)
                for check in checks:
                    cells, constant = table.column(check.column), check.constant
                    if isinstance(constant, str):
                        constant = table.code(check.column, constant)
                    total += COMPARE[check.comparison](cells, constant) & ~np.isnan(cells)
                return list(total.tolist())
            case core.Given(label):
                assert self.graph.label_codes is not None
                classes, codes = self.graph.classes, self.graph.label_codes.tolist()
                return [None if code == UNKNOWN else int(str(classes[code]) == label) for code in codes]
        assert isinstance(term, core.Rank | core.Reading)
        raw = table.column(term.column).tolist()
        distinct = sorted({cell for cell in raw if not math.isnan(cell)})
        if isinstance(term, core.Rank):
            number = {cell: rank for rank, cell in enumerate(distinct)}
        else:
            half = Fraction(1, 2)
            number = {cell: math.floor(Fraction(cell) / term.step + half) - term.offset for cell in distinct}
        return [number.get(cell) for cell in raw]


class Subgraph:
    """Some nodes and some edges between them, by their rows in the whole graph."""

    def __init__(self, inputs: Inputs, nodes: Collection[int], edges: Collection[int]) -> None:
        self.inputs, self.nodes, self.edges = inputs, nodes, edges
        self._arcs: dict[tuple[str, tuple[core.Check, ...]], dict[int, dict[int, list[int]]]] = {}
        self._values: dict[tuple[int, int], int | None] = {}
        self._parts: dict[int, list[int]] = {}

    def arcs(self, direction: str, checks: tuple[core.Check, ...]) -> dict[int, dict[int, list[int]]]:
        """`arcs[a][b]` lists the edges that pass the checks and lead from a to b in this direction."""
        if (direction, checks) not in self._arcs:
            arcs = self._arcs[direction, checks] = defaultdict(dict)
            passed = self.inputs.at_edges(core.Tally(checks))
            both_ways = direction == "any" or not self.inputs.graph.directed
            for edge in self.edges:
                if passed[edge] == len(checks):
                    a, b = self.inputs.ends[edge]
                    for near, far in (
                        {(a, b), (b, a)} if both_ways else [(a, b) if direction == "out" else (b, a)]
                    ):
                        arcs[near].setdefault(far, []).append(edge)
        return self._arcs[direction, checks]

    def others(self, scope: core.Scope, node: int) -> set[int]:
        """The nodes in a scope, without the node itself."""
        arcs = self.arcs(scope.direction, scope.via)
        reached = frontier = set(arcs[node])
        for _ in range(scope.steps - 1):
            frontier = {far for near in frontier for far in arcs[near]} - reached
            reached = reached | frontier
        return reached - {node}

    def edges_at(self, scope: core.Scope, node: int) -> set[int]:
        return {edge for edges in self.arcs(scope.direction, scope.via)[node].values() for edge in edges}

    def part(self, number: int) -> list[int]:
        """The nodes of one graph of a collection."""
        if not self._parts:
            for node in self.nodes:
                self._parts.setdefault(self.inputs.part[node], []).append(node)
        return self._parts.get(number, [])

    def holds(self, condition: core.Condition, node: int) -> bool:
        value, low, high = self.value(condition.term, node), condition.low, condition.high
        return value is not None and (low is None or value >= low) and (high is None or value <= high)

    def value(self, position: int, node: int) -> int | None:
        if (position, node) not in self._values:
            self._values[position, node] = self._evaluate(position, node)
        return self._values[position, node]

    def _evaluate(self, position: int, node: int) -> int | None:
        match term := self.inputs.terms[position]:
            case core.Aggregate():
                return _fold(term.fold, self._in_scope(term, node), term.gain)
            case core.Lead():
                sides = _defined(self.value(each, node) for each in core.operands(term))
                return sides[0] - max(sides[1:]) if len(sides) == 1 + len(term.rivals) else None
            case core.EdgeAggregate():
                column = self.inputs.at_edges(term.operand)
                return _fold(
                    term.fold, _defined(column[e] for e in self.edges_at(term.scope, node)), term.gain
                )
            case core.Agreement():
                own = self.value(term.operand, node)
                equal = [int(value == own) for value in self._in_scope(term, node)]
                return None if own is None else _fold("mean", equal, term.gain)
            case core.Scaled():
                own = self.value(term.operand, node)
                return None if own is None else own * term.factor
        return self.inputs.at_nodes(position)[node]

    def _in_scope(self, term: core.Aggregate | core.Agreement, node: int) -> list[int]:
        members = [*self.others(term.scope, node), *[node] * term.scope.include_self]
        return _defined(self.value(term.operand, member) for member in members)


def _defined(values: Iterable[int | None]) -> list[int]:
    return [value for value in values if value is not None]


def _fold(fold: core.Fold, values: list[int], gain: int) -> int | None:
    if fold in ("sum", "count"):
        return sum(values if fold == "sum" else map(bool, values))
    if not values:
        return None
    return (
        gain * sum(values) // len(values) if fold == "mean" else max(values) if fold == "max" else min(values)
    )
