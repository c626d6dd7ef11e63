"""A graph, and the tests and scopes applied to it, as the facts of columns.lp and scopes.lp."""

from collections.abc import Iterator
from numbers import Integral
from typing import Literal, TypeAlias

import clingo
import numpy as np

from gdlearn.graph import UNKNOWN, Graph, Table
from gdlearn.language import core

TableName: TypeAlias = Literal["node", "edge"]

_COMPARISONS = {"<": "lt", "<=": "le", "=": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


def name_term(name: object) -> str:
    """A user's name as an ASP term. Different texts give different terms, and none is read as code."""
    if isinstance(name, Integral) and abs(int(name)) < 2**31:
        return str(int(name))
    text = str(name)
    # clingo's strings end at a NUL and have no escape for most control characters.
    return str(clingo.String(text)) if text.isprintable() else f"escaped({clingo.String(ascii(text))})"


class GraphFacts:
    """Numbers the checklists and scopes that it is asked for. `lines` holds only the columns they read."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._lists: dict[tuple[TableName, tuple[core.Check, ...]], int] = {}
        self._routes: dict[tuple[str, int], int] = {}
        self._scopes: dict[tuple[TableName, int, int, bool], int] = {}
        self._constants: dict[tuple[TableName, str], set[float]] = {}

    def table(self, table: TableName) -> Table:
        return self.graph.features if table == "node" else self.graph.edge_features

    def column(self, table: TableName, name: str) -> str:
        self._constants.setdefault((table, name), set())
        return f"({table},{name_term(name)})"

    def checklist(self, table: TableName, checks: tuple[core.Check, ...]) -> int:
        for check in checks:
            constants = self._constants.setdefault((table, check.column), set())
            if not isinstance(check.constant, str):
                constants.add(check.constant)
        return self._lists.setdefault((table, checks), len(self._lists))

    def scope(self, table: TableName, scope: core.Scope) -> int:
        """`table` says whether the scope holds nodes or edges."""
        route = self._routes.setdefault(
            (scope.direction, self.checklist("edge", scope.via)), len(self._routes)
        )
        return self._scopes.setdefault((table, route, scope.steps, scope.include_self), len(self._scopes))

    def lines(self) -> Iterator[str]:
        yield from self._structure()
        ranks = {}
        for table, name in self._constants:
            ranks[table, name] = self._ranks(table, name)
            yield from self._cells(table, name, ranks[table, name])
        for (table, checks), number in self._lists.items():
            yield f"checklist({number},{table},{len(checks)})."
            for position, check in enumerate(checks):
                constant = check.constant
                term = (
                    name_term(constant) if isinstance(constant, str) else ranks[table, check.column][constant]
                )
                test = f"check({self.column(table, check.column)},{_COMPARISONS[check.comparison]},{term})"
                yield f"member({number},{position},{test})."
        for (direction, checklist), number in self._routes.items():
            yield f"route({number},{direction},{checklist})."
        for (table, route, steps, include_self), number in self._scopes.items():
            yield (
                f"node_scope({number},{route},{steps})."
                if table == "node"
                else f"edge_scope({number},{route})."
            )
            if include_self:
                yield f"with_self({number})."

    def _structure(self) -> Iterator[str]:
        graph = self.graph
        yield f"node(0..{graph.n_nodes - 1})."
        if graph.directed:
            yield "directed."
        for row, (source, target) in enumerate(
            zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
        ):
            yield f"edge({row},{source},{target})."
        if graph.label_codes is not None:
            classes = [name_term(str(label)) for label in graph.classes]
            for row in np.flatnonzero(graph.label_codes != UNKNOWN).tolist():
                yield f"given({row},{classes[graph.label_codes[row]]})."

    def _ranks(self, table: TableName, name: str) -> dict[float, int]:
        """Whole numbers in the order of the column's doubles and of the constants they meet, with 0 for 0."""
        raw = self.table(table).column(name)
        ordered = sorted({0.0, *self._constants[table, name], *np.unique(raw[~np.isnan(raw)]).tolist()})
        return {value: rank for rank, value in enumerate(ordered, start=-ordered.index(0.0))}

    def _cells(self, table: TableName, name: str, ranks: dict[float, int]) -> Iterator[str]:
        raw, column = self.table(table).column(name), self.column(table, name)
        levels = [name_term(level) for level in self.table(table).categories.get(name, ())]
        missing = np.isnan(raw)
        for row in np.flatnonzero(missing).tolist():
            yield f"missing({column},{row})."
        rows = np.flatnonzero(~missing if levels else ~missing & (raw != 0))
        for row, value in zip(rows.tolist(), raw[rows].tolist(), strict=True):
            yield f"cell({column},{row},{levels[int(value)] if levels else ranks[value]})."
