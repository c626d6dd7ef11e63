"""A graph's edges as sparse matrices: who is in whose scope."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from gdlearn.arrays import Flags, Ints, Rows
from gdlearn.errors import LimitError
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.matcher.columns import passing

BLOCK_PAIRS = 8_000_000
MAX_REACH_PAIRS = 2_000_000_000


class Structure:
    """Builds each matrix once. Every stored entry is 1."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._neighbours: dict[core.Scope, Rows] = {}
        self._reach: dict[core.Scope, Rows] = {}

    def arcs(self, kept: Flags | None = None, both_ways: bool = False) -> tuple[Ints, Ints, Ints]:
        """The source, the target and the edge's row of each arc of the kept edges."""
        graph = self.graph
        rows = np.arange(graph.n_edges) if kept is None else np.flatnonzero(kept)
        sources, targets = graph.sources[rows], graph.targets[rows]
        if graph.directed and not both_ways:
            return sources, targets, rows
        back = sources != targets
        return (
            np.concatenate([sources, targets[back]]),
            np.concatenate([targets, sources[back]]),
            np.concatenate([rows, rows[back]]),
        )

    def incidence(self, scope: core.Scope) -> Rows:
        """Nodes by the edges that they have."""
        near, _, rows = self._steps(scope)
        return ones_at(near, rows, (self.graph.n_nodes, self.graph.n_edges))

    def neighbours(self, scope: core.Scope) -> Rows:
        """Nodes by the nodes in their scope, taken as one step."""
        if scope not in self._neighbours:
            near, far, _ = self._steps(scope)
            others = near != far
            own = np.arange(self.graph.n_nodes * scope.include_self, dtype=near.dtype)
            near, far = np.concatenate([near[others], own]), np.concatenate([far[others], own])
            self._neighbours[scope] = ones_at(near, far, (self.graph.n_nodes, self.graph.n_nodes))
        return self._neighbours[scope]

    def blocks(self, scope: core.Scope) -> Iterator[tuple[int, Rows]]:
        """The scope's matrix in runs of rows, each with its first row, so that memory stays bounded."""
        if scope.steps == 1:
            yield 0, self.neighbours(scope)
        elif scope in self._reach:
            yield 0, self._reach[scope]
        else:
            for start, block in self._reach_blocks(scope):
                if block.shape[0] == self.graph.n_nodes:
                    self._reach[scope] = block
                yield start, block

    def _reach_blocks(self, scope: core.Scope) -> Iterator[tuple[int, Rows]]:
        step = self.neighbours(replace(scope, steps=1, include_self=True))
        size = self.graph.n_nodes
        walks = np.ones(size)
        for _ in range(scope.steps):
            walks = np.minimum(step @ walks, size)
        if walks.sum() > MAX_REACH_PAIRS:
            raise LimitError(
                f"the sets of nodes within {scope.steps} steps may hold {walks.sum():,.0f} pairs, over the "
                f"limit of {MAX_REACH_PAIRS:,}; nest one-step aggregates instead, as in mean(mean(f))"
            )
        starts = np.flatnonzero(np.diff(np.cumsum(walks) // BLOCK_PAIRS)) + 1
        for start, stop in zip([0, *starts], [*starts, size], strict=True):
            block = step[start:stop]
            for _ in range(scope.steps - 1):
                block = block @ step
                block.data[:] = 1
            if not scope.include_self:
                block = block - sparse.eye_array(stop - start, size, k=start, dtype=np.int64, format="csr")
            yield start, block

    def _steps(self, scope: core.Scope) -> tuple[Ints, Ints, Ints]:
        kept = passing(scope.via, self.graph.edge_features) if scope.via else None
        sources, targets, rows = self.arcs(kept, both_ways=scope.direction == "any")
        return (targets, sources, rows) if scope.direction == "in" else (sources, targets, rows)


def ones_at(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Rows:
    """A matrix with sorted rows and a 1 at each distinct pair."""
    present: Rows = sparse.csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=shape)
    return present.astype(np.int64)
