"""What a certificate asserts about one target, in the rows of one graph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Claim:
    """On every graph between the evidence and the whole graph, with all aggregates recomputed, `rule`
    matches `target` at `embedding` and no earlier rule of another class matches it at all.

    `target` is the row of a node or an edge, or the number of a graph. `rule` is a position in
    `Plan.rules`, or their number for the default. `embedding` has the node of each node variable.
    The evidence holds the target, the embedding, an edge for each edge variable, and both ends of
    each of its edges.
    """

    target: int
    rule: int
    embedding: tuple[int, ...]
    nodes: frozenset[int]
    edges: frozenset[int]
