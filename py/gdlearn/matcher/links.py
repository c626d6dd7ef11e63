"""The pairs of nodes that a pattern's edge variables allow."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gdlearn.arrays import Flags, Ints
from gdlearn.language import core
from gdlearn.matcher.columns import passing
from gdlearn.matcher.structure import Structure


@dataclass(frozen=True)
class Arcs:
    sources: Ints
    targets: Ints
    edge_rows: Ints


def usable_arcs(structure: Structure, rule: core.Rule, variable: int) -> Arcs:
    """The arcs that an edge variable can bind while its parallel variables bind others."""
    edge, table = rule.edges[variable], structure.graph.edge_features
    sources, targets, rows = structure.arcs()
    usable = passing(edge.checks, table)[rows] & ((sources == targets) == (edge.source == edge.target))
    parallel = [
        passing(other.checks, table)[rows]
        for position, other in enumerate(rule.edges)
        if position != variable and (other.source, other.target) == (edge.source, edge.target)
    ]
    if parallel:
        usable &= _leaves_enough(pair_keys(sources, targets, structure.graph.n_nodes), parallel)
    return Arcs(sources[usable], targets[usable], rows[usable])


def pair_keys(first: Ints, second: Ints, n_nodes: int) -> Ints:
    return first.astype(np.int64) * n_nodes + second


def _leaves_enough(keys: Ints, fits: list[Flags]) -> Flags:
    """Hall's theorem: without this arc, every k of the variables still have k arcs between the same nodes."""
    pair = np.unique(keys, return_inverse=True)[1]
    enough = np.ones(len(keys), dtype=bool)
    for size in range(1, len(fits) + 1):
        for chosen in combinations(fits, size):
            fits_any = np.logical_or.reduce(chosen)
            enough &= np.bincount(pair, fits_any)[pair] - fits_any >= size
    return enough
