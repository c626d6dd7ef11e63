"""One embedding of a rule's pattern at one target, among the nodes that a test allows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from gdlearn.language import core
from gdlearn.proofs.scopes import Scopes, Steps

Allowed: TypeAlias = Callable[[int, int], bool]
"""Whether a variable may bind a node."""


@dataclass(frozen=True)
class Embedding:
    nodes: tuple[int, ...]
    edges: tuple[int, ...]


class Shape:
    """A pattern's variables in the order of search. Each hangs from an earlier one if it can."""

    def __init__(self, rule: core.Rule, scopes: Scopes) -> None:
        self.rule, self.graph = rule, scopes.graph
        self.is_single_node = rule.n_nodes == len(rule.target) == 1 and not rule.edges
        self._forward = [scopes.steps("out", edge.checks) for edge in rule.edges]
        links: list[tuple[int, int, Steps]] = []
        for edge, forward in zip(rule.edges, self._forward, strict=True):
            links += [
                (edge.source, edge.target, forward),
                (edge.target, edge.source, scopes.steps("in", edge.checks)),
            ]
        self.order = list(dict.fromkeys(rule.target or (0,)))
        self._anchors: dict[int, tuple[int, Steps]] = {}

        def urgency(variable: int) -> tuple[int, int]:
            others = {near for near, far, _ in links if far == variable != near}
            return len(others.intersection(self.order)), len(others)

        while rest := [variable for variable in range(rule.n_nodes) if variable not in self.order]:
            chosen = max(rest, key=urgency)
            for near, far, steps in links:
                if far == chosen and near in self.order:
                    self._anchors.setdefault(chosen, (near, steps))
            self.order.append(chosen)

    def find(self, target: int, allowed: Allowed) -> Embedding | None:
        if self.is_single_node:
            return Embedding((target,), ()) if allowed(0, target) else None
        return next(self._search(target, allowed), None)

    def _search(self, target: int, allowed: Allowed) -> Iterator[Embedding]:
        @cache
        def viable(variable: int, node: int) -> bool:
            """Whether all that hangs from the variable has somewhere to go. It spares backtracking."""
            return allowed(variable, node) and all(
                any(viable(child, other) for other in steps[node] if other != node)
                for child, (anchor, steps) in self._anchors.items()
                if anchor == variable
            )

        def extend(bound: dict[int, int]) -> Iterator[Embedding]:
            edges = self._bind_edges(bound, target)
            if edges is None:
                return
            if len(bound) == self.rule.n_nodes:
                yield Embedding(tuple(bound[variable] for variable in range(len(bound))), edges)
                return
            variable = self.order[len(bound)]
            for node in self._options(variable, bound):
                if node not in bound.values() and viable(variable, node):
                    yield from extend({**bound, variable: node})

        for seed in self._seeds(target):
            if all(viable(*pair) for pair in seed.items()):
                yield from extend(seed)

    def _seeds(self, target: int) -> Iterable[dict[int, int]]:
        variables = self.rule.target
        if len(variables) < 2:
            return ({self.order[0]: node} for node in ([target] if variables else self._graphs[target]))
        ends = int(self.graph.sources[target]), int(self.graph.targets[target])
        if (ends[0] == ends[1]) != (variables[0] == variables[1]):
            return ()
        ways = [ends] if self.graph.directed else [ends, ends[::-1]]
        return (dict(zip(variables, way, strict=True)) for way in ways)

    def _options(self, variable: int, bound: dict[int, int]) -> Iterable[int]:
        if variable in self._anchors:
            anchor, steps = self._anchors[variable]
            return steps[bound[anchor]]
        index = self.graph.graph_index
        return self._graphs[0 if index is None else index[bound[self.order[0]]]]

    @cached_property
    def _graphs(self) -> list[list[int]]:
        index = self.graph.graph_index
        graphs: list[list[int]] = [[] for _ in range(self.graph.n_graphs)]
        for node, number in enumerate(np.zeros(self.graph.n_nodes, int) if index is None else index):
            graphs[number].append(node)
        return graphs

    def _bind_edges(self, bound: dict[int, int], target: int) -> tuple[int, ...] | None:
        """A distinct arc for each edge variable whose ends are bound, by augmenting paths."""
        options = {}
        for position, edge in enumerate(self.rule.edges):
            if edge.source in bound and edge.target in bound:
                rows = self._forward[position][bound[edge.source]].get(bound[edge.target], [])
                if len(self.rule.target) == 2 and position == self.rule.target_edge:
                    rows = [target] if target in rows else []
                options[position] = [(edge.source, row) for row in rows[: len(self.rule.edges)]]
        holders: dict[tuple[int, int], int] = {}

        def place(position: int, tried: set[tuple[int, int]]) -> bool:
            for arc in options[position]:
                if arc not in tried:
                    tried.add(arc)
                    if arc not in holders or place(holders[arc], tried):
                        holders[arc] = position
                        return True
            return False

        return tuple(row for _, row in holders) if all(place(each, set()) for each in options) else None
