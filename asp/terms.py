"""Each core term as a few operations of terms.lp."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from gdlearn.asp.arithmetic import Arithmetic, Number
from gdlearn.asp.control import encoding
from gdlearn.asp.graph_facts import GraphFacts, TableName, name_term
from gdlearn.graph import Graph
from gdlearn.language import core


class TermRules:
    """The rules and facts from which clingo derives `value/3`. `numbers` has one entry a core term."""

    def __init__(self, terms: Sequence[core.Term], graph: Graph) -> None:
        self.facts = GraphFacts(graph)
        self._n_nodes = graph.n_nodes
        self._most_edges = int(np.bincount(np.concatenate([graph.sources, graph.targets])).max(initial=0))
        sizes = [
            self._size("edge" if isinstance(term, core.EdgeAggregate) else "node", term.scope)
            for term in terms
            if isinstance(term, core.Aggregate | core.EdgeAggregate | core.Agreement)
        ]
        self.arithmetic = Arithmetic(max(sizes, default=0))
        self.numbers: list[Number] = []
        for term in terms:
            self.numbers.append(self._number("node", term))

    def text(self) -> str:
        """Call it last: it holds the facts of every checklist that has been asked for."""
        return "\n".join(
            [
                encoding("columns.lp"),
                encoding("scopes.lp"),
                "% The terms: value(Term, Row, Value), with no atom where a term is undefined.",
                *self.arithmetic.lines,
                "\n% The graph, its given labels, and the tests and scopes that the terms use.",
                *self.facts.lines(),
            ]
        )

    def _number(self, table: TableName, term: core.Term) -> Number:
        arithmetic, facts = self.arithmetic, self.facts
        match term:
            case core.Constant(value):
                return arithmetic.apply("constant", abs(value), table=table, number=value)
            case core.Tally(checks):
                return arithmetic.apply("tally", len(checks), list=facts.checklist(table, checks))
            case core.Reading():
                return arithmetic.facts(self._readings(table, term))
            case core.Rank(column):
                # Ranks are only compared with each other, so their size never matters.
                return arithmetic.apply("raw", 0, column=facts.column(table, column))
            case core.Given(label):
                return arithmetic.apply("given", 1, label=name_term(label))
            case core.Aggregate():
                return self._fold("node", term, self.numbers[term.operand])
            case core.EdgeAggregate():
                return self._fold("edge", term, self._number("edge", term.operand))
            case core.Agreement(position, scope, gain):
                arguments = {"a": self.numbers[position], "scope": facts.scope("node", scope)}
                alike = arithmetic.apply("alike", self._size("node", scope), 0, **arguments)
                present = arithmetic.apply("present", alike.magnitude, 0, **arguments)
                return arithmetic.divide(arithmetic.times(alike, gain), present, gain)
            case core.Scaled(position, factor):
                return arithmetic.times(self.numbers[position], factor)
            case core.Lead(position, rivals):
                strongest = arithmetic.strongest([self.numbers[rival] for rival in rivals])
                return arithmetic.minus(self.numbers[position], strongest)

    def _fold(self, table: TableName, term: core.Aggregate | core.EdgeAggregate, operand: Number) -> Number:
        arithmetic = self.arithmetic
        scope, size = self.facts.scope(table, term.scope), self._size(table, term.scope)
        match term.fold:
            case "max" | "min":
                return arithmetic.apply(term.fold, operand.magnitude, operand.places, a=operand, scope=scope)
            case "count":
                return arithmetic.apply(
                    "count", size, a=operand, scope=scope, zero=arithmetic.literal(0, operand)
                )
            case "sum":
                return arithmetic.sum(operand, scope, size)
        total = arithmetic.times(arithmetic.sum(operand, scope, size), term.gain)
        present = arithmetic.apply("present", size, a=operand, scope=scope)
        return arithmetic.divide(total, present, operand.magnitude * term.gain)

    def _size(self, table: TableName, scope: core.Scope) -> int:
        """No node has more rows than this in its scope."""
        if table == "edge":
            return self._most_edges
        return min(self._n_nodes, int((self._most_edges + 1) ** scope.steps))

    def _readings(self, table: TableName, term: core.Reading) -> dict[int, int]:
        raw = self.facts.table(table).column(term.column)
        rows = np.flatnonzero(~np.isnan(raw))
        cells = raw[rows].tolist()
        rounded = {cell: math.floor(Fraction(cell) / term.step + Fraction(1, 2)) for cell in set(cells)}
        return {row: rounded[cell] - term.offset for row, cell in zip(rows.tolist(), cells, strict=True)}
