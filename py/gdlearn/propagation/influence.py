"""How much of each nearby node's vote arrives at one node, and by which way."""

import numpy as np

from gdlearn.arrays import Ints, Rows
from gdlearn.explanation.surroundings import entries
from gdlearn.propagation.settings import PARTS, Settings, in_parts
from gdlearn.propagation.voting import ONE


def influence(neighbours: Rows, node: int, settings: Settings) -> tuple[Ints, Ints]:
    """The nodes within `steps`, sorted, and the part of a full vote at each that arrives at `node`.

    This is `spread` run backwards, which needs only the node's surroundings.
    """
    nodes, parts, alpha = np.array([node]), np.array([ONE]), in_parts(settings.alpha)
    for _ in range(settings.steps):
        reached, lengths = entries(neighbours, nodes)
        if not len(reached):
            break
        nodes, position = np.unique(np.concatenate([nodes, reached]), return_inverse=True)
        received = np.zeros(len(nodes), dtype=np.int64)
        np.add.at(received, position[len(parts) :], np.repeat(parts // PARTS * alpha, lengths))
        received //= neighbours.indptr[nodes + 1] - neighbours.indptr[nodes]
        received[position[: len(parts)]] += parts // PARTS * (PARTS - alpha)
        parts = received
    return nodes, parts


def way_back(neighbours: Rows, rings: list[Ints], voter: int, appeal: dict[int, int]) -> list[int]:
    """A shortest path from `voter` to the centre of the rings, through the nodes that appeal most."""
    path = [voter]
    distance = next(steps for steps, ring in enumerate(rings) if voter in ring)
    for ring in reversed(rings[:distance]):
        nearer = np.intersect1d(entries(neighbours, np.array(path[-1:]))[0], ring, assume_unique=True)
        path.append(max(nearer.tolist(), key=lambda node: appeal.get(node, 0)))
    return path
