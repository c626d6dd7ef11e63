"""The tests that may become members of a set."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gdlearn.arrays import Columns, Floats, Ints
from gdlearn.graph import Table
from gdlearn.language.syntax import Member
from gdlearn.learning.columns import FeatureKinds, decimal
from gdlearn.learning.rounding import roundest_between

MARK_QUANTILES = (0.35, 0.7)
MEASURE_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
MIN_HOLDERS = 2


@dataclass(frozen=True)
class Candidates:
    """`holds` has a row a node and a column a member."""

    members: list[Member]
    holds: Columns


def candidate_members(table: Table, kinds: FeatureKinds) -> Candidates:
    """Each mark's presence, and thresholds on the marks and measures that take several values."""
    members: list[Member] = []
    holders: list[Ints] = []
    marks = kinds.marks
    for position, presence in enumerate(kinds.presence):
        stored = slice(*marks.indptr[position : position + 2])
        rows, values = marks.indices[stored], marks.data[stored]
        members.append(presence)
        holders.append(rows)
        for least, below in _cuts(values, MARK_QUANTILES):
            members.append(Member(presence.column, ">=", roundest_between(decimal(least), decimal(below))))
            holders.append(rows[values >= least])
    for name in kinds.measures:
        column = table.column(name)
        for least, below in _cuts(column[~np.isnan(column)], MEASURE_QUANTILES):
            threshold = roundest_between(decimal(least), decimal(below))
            members += [Member(name, ">=", threshold), Member(name, "<", threshold)]
            holders += [np.flatnonzero(column >= least), np.flatnonzero(column < least)]
    # A test that holds at one node would name that node.
    kept = [position for position, rows in enumerate(holders) if len(rows) >= MIN_HOLDERS]
    starts = np.cumsum([0, *(len(holders[position]) for position in kept)])
    indices = np.concatenate([np.zeros(0, dtype=np.int32), *(holders[position] for position in kept)])
    holds = sparse.csc_array(
        (np.ones(len(indices), dtype=np.float32), indices, starts), shape=(len(table), len(kept))
    )
    return Candidates([members[position] for position in kept], holds)


def _cuts(values: Floats, quantiles: tuple[float, ...]) -> list[tuple[float, float]]:
    """Pairs of neighbouring distinct values, the larger first, near these quantiles."""
    if values.min() == values.max():
        return []
    ordered = np.sort(values)
    second = np.searchsorted(ordered, ordered[0], side="right")
    starts = {
        max(second, np.searchsorted(ordered, ordered[int(share * len(ordered))])) for share in quantiles
    }
    return [(ordered[start], ordered[start - 1]) for start in sorted(starts)]
