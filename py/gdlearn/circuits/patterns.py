"""Whether a rule matches a target, over every embedding of its bare pattern in the whole graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from gdlearn.circuits.gates import FALSE, ONE, Circuit, Kept, Part
from gdlearn.circuits.scopes import Scopes
from gdlearn.circuits.terms import Terms
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.language.syntax import Direction


class Patterns:
    """The matches of a plan's rules at one target."""

    def __init__(self, circuit: Circuit, plan: core.Plan, graph: Graph, target: int) -> None:
        self._circuit, self._graph, self._target, self._kind = circuit, graph, target, plan.target_kind
        self._scopes = Scopes(circuit, graph)
        self._condition = cache(Terms(circuit, self._scopes, plan.terms).condition)
        self._links = cache(self._find_links)

    def anywhere(self, rule: core.Rule) -> int:
        embeddings = (found for start in self._starts(rule) for found in self._embeddings(rule, start))
        return self._circuit.some(self._matches(rule, embedding) for embedding in embeddings)

    def at(self, rule: core.Rule, embedding: Sequence[int]) -> int:
        index = self._graph.graph_index
        together = index is None or all(index[node] == self._home() for node in embedding)
        on_target = any(
            all(embedding[v] == node for v, node in start.items()) for start in self._starts(rule)
        )
        if together and on_target and len(set(embedding)) == rule.n_nodes:
            return self._matches(rule, embedding)
        return FALSE

    def _starts(self, rule: core.Rule) -> list[dict[int, int]]:
        """The ways to bind the target's variables."""
        if self._kind != "edge":
            return [dict.fromkeys(rule.target, self._target)]
        ends = (int(self._graph.sources[self._target]), int(self._graph.targets[self._target]))
        if (ends[0] == ends[1]) != (rule.target[0] == rule.target[1]):
            return []
        ways = [ends] if self._graph.directed else [ends, ends[::-1]]
        return [dict(zip(rule.target, way, strict=True)) for way in ways]

    def _home(self) -> int:
        """The number of the target's graph in a collection."""
        assert self._graph.graph_index is not None
        if self._kind == "graph":
            return self._target
        node = self._target if self._kind == "node" else self._graph.sources[self._target]
        return int(self._graph.graph_index[node])

    def _embeddings(self, rule: core.Rule, bound: dict[int, int]) -> Iterator[list[int]]:
        self._circuit.spend(1)
        if len(bound) == rule.n_nodes:
            yield [bound[variable] for variable in range(rule.n_nodes)]
            return
        anchors: dict[int, list[dict[int, list[int]]]] = {
            v: [] for v in range(rule.n_nodes) if v not in bound
        }
        for edge in rule.edges:
            if edge.source in bound and edge.target in anchors:
                anchors[edge.target].append(self._links(bound[edge.source], "out"))
            if edge.target in bound and edge.source in anchors:
                anchors[edge.source].append(self._links(bound[edge.target], "in"))
        variable = max(anchors, key=lambda each: len(anchors[each]))
        fewest = min(anchors[variable], key=len, default=None)
        options = self._all_nodes() if fewest is None else list(fewest)
        self._circuit.spend(len(options))
        for node in options:
            if node not in bound.values() and all(node in links for links in anchors[variable]):
                yield from self._embeddings(rule, {**bound, variable: node})

    def _all_nodes(self) -> list[int]:
        if self._graph.graph_index is None:
            return list(range(self._graph.n_nodes))
        return [int(node) for node in np.flatnonzero(self._graph.graph_index == self._home())]

    def _find_links(self, node: int, direction: Direction) -> dict[int, list[int]]:
        links = defaultdict(list)
        for edge, other in self._scopes.edges_at(node, direction).items():
            links[other].append(edge)
        return dict(links)

    def _matches(self, rule: core.Rule, embedding: Sequence[int]) -> int:
        flags = [self._circuit.add(Kept("node", node)) for node in embedding]
        pinned = rule.target_edge if self._kind == "edge" else None
        parallel = defaultdict(list)
        for position, edge in enumerate(rule.edges):
            if position == pinned:
                flags.append(self._scopes.usable(self._target, edge.checks))
            else:
                parallel[edge.source, edge.target].append(edge.checks)
        for (source, target), wanted in parallel.items():
            arcs = self._links(embedding[source], "out").get(embedding[target], [])
            if pinned is not None and (source, target) == rule.target:
                arcs = [edge for edge in arcs if edge != self._target]
            flags.extend(self._enough(arcs, wanted))
        if FALSE in flags:
            return FALSE
        flags.extend(self._condition(each, embedding[each.variable]) for each in rule.conditions)
        return self._circuit.every(flags)

    def _enough(self, arcs: list[int], wanted: list[tuple[core.Check, ...]]) -> Iterator[int]:
        """Hall's theorem: the variables bind distinct arcs if every k of them have k arcs that fit any."""
        circuit = self._circuit
        for size in range(1, len(wanted) + 1):
            for chosen in combinations(wanted, size):
                circuit.spend(1 + size * len(arcs))
                fits = [circuit.some(self._scopes.usable(edge, checks) for checks in chosen) for edge in arcs]
                yield (
                    circuit.some(fits)
                    if size == 1
                    else circuit.reaches((Part(f, 1, ONE) for f in fits), size)
                )
