"""Who is in whose scope, as flags over the edges that are kept."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from gdlearn.circuits.gates import TRUE, Circuit, Kept, Leaf, whole
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.language.syntax import Direction


class Scopes:
    def __init__(self, circuit: Circuit, graph: Graph) -> None:
        self._circuit, self._graph = circuit, graph
        self._sorted = {}
        for direction, ends in (("out", graph.sources), ("in", graph.targets)):
            rows = np.argsort(ends, kind="stable")
            self._sorted[direction] = (ends[rows], rows)
        self._members: dict[tuple[int, core.Scope], dict[int, int]] = {}

    def edges_at(self, node: int, direction: Direction) -> dict[int, int]:
        """The row of each edge at a node of the whole graph, with the node at its other end."""
        found: dict[int, int] = {}
        for side, far in (("out", self._graph.targets), ("in", self._graph.sources)):
            if direction in (side, "any") or not self._graph.directed:
                ends, rows = self._sorted[side]
                first, last = ends.searchsorted(np.array([node, node + 1], dtype=ends.dtype))
                self._circuit.spend(int(last - first))
                found.update(zip(rows[first:last].tolist(), far[rows[first:last]].tolist(), strict=True))
        return found

    def usable(self, edge: int, checks: tuple[core.Check, ...]) -> int:
        """The flag that an edge is kept and passes every check."""
        circuit = self._circuit
        kept = circuit.add(Kept("edge", edge))
        if not checks:
            return kept
        passed = circuit.add(Leaf(core.Tally(checks), "edge", edge))
        return circuit.every([kept, circuit.reaches([whole(passed)], len(checks))])

    def members(self, node: int, scope: core.Scope) -> dict[int, int]:
        """Each node that may be in the scope, with the flag that it is."""
        if (node, scope) not in self._members:
            others = self._neighbours(node, scope) if scope.steps == 1 else self._within(node, scope)
            self._members[node, scope] = {node: TRUE, **others} if scope.include_self else others
        return self._members[node, scope]

    def _neighbours(self, node: int, scope: core.Scope) -> dict[int, int]:
        links = defaultdict(list)
        for edge, other in self.edges_at(node, scope.direction).items():
            if other != node:
                links[other].append(self.usable(edge, scope.via))
        return {other: self._circuit.some(links[other]) for other in sorted(links)}

    def _within(self, node: int, scope: core.Scope) -> dict[int, int]:
        step = replace(scope, steps=1, include_self=False)
        reached = {node: TRUE}
        for taken in range(scope.steps):
            # Without some edges the way to a node may be longer, but it visits no node twice.
            if taken >= len(reached):
                break
            ways = defaultdict(list, {other: [flag] for other, flag in reached.items()})
            for last, flag in reached.items():
                onward = self.members(last, step)
                self._circuit.spend(len(onward))
                for other, link in onward.items():
                    if other != node:
                        ways[other].append(self._circuit.every([flag, link]))
            reached = {other: self._circuit.some(ways[other]) for other in sorted(ways)}
        return {other: flag for other, flag in reached.items() if other != node}
