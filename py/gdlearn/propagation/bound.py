"""An upper bound on what cutting the graph down to some nodes can take from a node's margin.

No rule is run on the cut graph: the strict claims say which votes survive it. docs/propagation.md has
the proof.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gdlearn.arrays import Flags, Ints, Rows
from gdlearn.explanation.surroundings import entries
from gdlearn.proofs.claim import Claim
from gdlearn.propagation.settings import PARTS, Settings, in_parts
from gdlearn.propagation.voting import ONE, ballots, spread


@dataclass(frozen=True)
class Guarantee:
    """A node's margin against all that the cut can change, in full votes.

    Attributes
    ----------
    margin
        The label's score less the best other class's, on the whole graph.
    structure
        What the margin loses through the missing voters and the changed degrees. Negative is a gain.
    activations
        The most that it loses on top of that through kept nodes whose winning rule may change.
    keeps_label
        Whether the label is proved to stay on the cut graph: the margin exceeds both losses together, or
        equals them and the tie goes to the label. False means not proved, not that the label changes.
    conductance
        The share of the kept nodes' links to neighbours that the cut severs.
    loss_by_conductance, keeps_label_by_conductance
        The looser closed form of both losses, from `alpha`, the steps and the conductance, and its verdict.
    """

    margin: float
    structure: float
    activations: float
    keeps_label: bool
    conductance: float
    loss_by_conductance: float
    keeps_label_by_conductance: bool


class Bounder:
    """`codes` and `weights` are by rule, the default last; `claim` gives a node's strict claim."""

    def __init__(
        self,
        neighbours: Rows,
        settings: Settings,
        codes: Ints,
        weights: Ints,
        n_classes: int,
        claim: Callable[[int], Claim],
    ) -> None:
        self.neighbours, self.settings, self.claim = neighbours, settings, claim
        self._exact = ballots(codes, weights, n_classes)
        # A strict claim fixes the class, but an earlier rule of that class may win on the cut graph.
        own = codes[:, None] == np.arange(n_classes)
        self._least = np.minimum.accumulate(np.where(own, self._exact, ONE)) * own
        self._most = np.maximum.accumulate(self._exact) * own
        self._any = self._exact.max(axis=0)
        self._codes = codes
        self._rounding = 2 * settings.steps * (PARTS * neighbours.shape[0] + neighbours.nnz)

    def guarantee(self, node: int, label: int, scores: Ints, kept: Ints) -> Guarantee:
        """`scores` are the node's on the whole graph. The cut keeps `kept`, sorted, and its edges."""
        inside = set(kept.tolist())
        claims = [self.claim(row) for row in kept.tolist()]
        winners = np.array([claim.rule for claim in claims])
        settled: Flags = np.array([claim.nodes <= inside for claim in claims])[:, None]
        exact = self._exact[winners]
        low, high = self._least[winners] * settled, np.where(settled, self._most[winners], self._any)
        is_label = np.arange(len(scores)) == label
        worst = np.where(is_label, low, high)

        cut, volume = self._cut(kept)
        at = int(np.searchsorted(kept, node))
        arrived = spread(cut, np.hstack([exact, worst]), self.settings)[at].reshape(2, -1)
        margin, moved, least = (_margin(each, is_label) for each in (scores, *arrived))
        wins_ties = bool(settled[at, 0]) and self._codes[winners[at]] == label

        severed = volume - cut.nnz
        doubt = int(
            ((exact - low)[:, label] + (high - exact)[:, ~is_label].max(axis=1, initial=0)).sum(dtype=object)
        )
        flow = 2 * in_parts(self.settings.alpha) * self.settings.steps * severed * (ONE // PARTS)
        loss = flow + doubt + self._rounding
        return Guarantee(
            margin=margin / ONE,
            structure=(margin - moved) / ONE,
            activations=(moved - least) / ONE,
            keeps_label=bool(least > 0 or (least == 0 and wins_ties)),
            conductance=severed / max(volume, 1),
            loss_by_conductance=loss / ONE,
            keeps_label_by_conductance=margin > loss,
        )

    def _cut(self, kept: Ints) -> tuple[Rows, int]:
        """The neighbours among the kept nodes, and the sum of their degrees in the whole graph."""
        reached, lengths = entries(self.neighbours, kept)
        position = np.minimum(np.searchsorted(kept, reached), len(kept) - 1)
        stays = kept[position] == reached
        starts = np.append(0, np.cumsum(stays))[np.append(0, np.cumsum(lengths))]
        ones = np.ones(int(stays.sum()), dtype=np.int64)
        return sparse.csr_array((ones, position[stays], starts), shape=(len(kept), len(kept))), len(reached)


def _margin(scores: Ints, is_label: Flags) -> int:
    return int(scores[is_label][0]) - int(scores[~is_label].max(initial=0))
