"""The arithmetic of the propagated mode: integers only, so no order of nodes can change a label."""

from fractions import Fraction

import numpy as np

from gdlearn.arrays import Ints, Rows
from gdlearn.errors import LimitError
from gdlearn.language import syntax
from gdlearn.propagation.settings import PARTS, POWERS, Settings, in_parts

ONE = 10**12
"""A full vote. A node never holds more than ONE for each neighbour, so 64 bits are enough to MAX_DEGREE."""
MAX_DEGREE = 9_000_000


def vote_weights(program: syntax.Program, settings: Settings) -> Ints:
    """What a node won by each rule, then by the default, starts with; 0 below the threshold."""
    power, least = POWERS[settings.weighting], in_parts(settings.threshold)
    return np.array([ONE * each**power // PARTS**power * (each >= least) for each in confidences(program)])


def confidences(program: syntax.Program) -> list[int]:
    """In thousandths: each rule's stored share of its own class or, with none stored, its score."""
    stated = [(rule.label, rule.distribution, Fraction(rule.score)) for rule in program.rules]
    stated.append((program.default, program.default_distribution, Fraction(1, len(program.classes))))
    found = []
    for label, distribution, fallback in stated:
        shares = {name: Fraction(share) for name, share in distribution}
        total = sum(shares.values())
        share = shares.get(label, Fraction(0)) / total if total else fallback
        found.append(min(max(round(share * PARTS), 0), PARTS))
    return found


def ballots(codes: Ints, weights: Ints, n_classes: int) -> Ints:
    """One row a node, with its weight in the column of its class."""
    votes = np.zeros((len(codes), n_classes), dtype=np.int64)
    votes[np.arange(len(codes)), codes] = weights
    return votes


def spread(neighbours: Rows, votes: Ints, settings: Settings) -> Ints:
    """`x(v) <- (1 - alpha) x(v) + alpha * sum of x(u) / degree(u)`, `steps` times; an isolated node keeps x.

    Every rounding is down, so more votes never give less anywhere. The Fidelity bound rests on that.
    """
    degrees, alpha = np.diff(neighbours.indptr)[:, None], in_parts(settings.alpha)
    if degrees.max(initial=0) > MAX_DEGREE:
        raise LimitError(f"the propagated mode takes nodes of up to {MAX_DEGREE:,} neighbours")
    for _ in range(settings.steps):
        part = votes // PARTS
        handed = part * alpha // np.maximum(degrees, 1)
        votes = np.where(degrees > 0, part * (PARTS - alpha) + neighbours @ handed, votes)
    return votes


def elect(scores: Ints, own: Ints) -> Ints:
    """The class with the highest score. A tie goes to the node's strict label, then to the first class."""
    best = scores.argmax(axis=1)
    rows = np.arange(len(own))
    return np.where(scores[rows, own] == scores[rows, best], own, best)
