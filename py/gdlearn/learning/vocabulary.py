"""The terms on which the search may place intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gdlearn.arrays import Floats
from gdlearn.language import syntax
from gdlearn.learning.columns import decimal
from gdlearn.learning.members import Candidates
from gdlearn.learning.numerics import TINY, averaging
from gdlearn.learning.sets import ClassSets, Smoothing, smoothings
from gdlearn.learning.task import Task

RESOLUTION = Decimal("0.001")
MAX_COLUMNS = 16
MAX_EDGE_COLUMNS = 8
SIGNIFICANT_DIGITS = 4


@dataclass(frozen=True)
class Entry:
    """`about` is the class that the term measures, if any.

    `returns_label` marks a term through which a node's own label comes back to it.
    """

    term: syntax.Term
    about: int | None = None
    returns_label: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """`openings` are lists of leads, one a class, from which a search may start."""

    entries: list[Entry]
    openings: list[list[Entry]]
    scales: tuple[syntax.Scale, ...]


def build_vocabulary(task: Task, candidates: Candidates, sets: ClassSets, guide: Floats) -> Vocabulary:
    steps = task.steps
    families = []
    if sets.sets:
        near = [each for each in smoothings(task) if each.depth <= max(sets.smoothing.depth, 1)]
        families += [_leads("signs", sets.sets, each) for each in dict.fromkeys([sets.smoothing, *near])]
    labels = {position: syntax.Given(label) for position, label in enumerate(task.classes)}
    families += [_leads("labels", labels, Smoothing(depth), of_shares=True) for depth in range(steps)]
    entries = [entry for family in families for entry in family]
    for smoothing in dict.fromkeys([sets.smoothing, Smoothing(0)]):
        entries += [Entry(smoothing(checklist), label) for label, checklist in sets.sets.items()]
    scales: list[syntax.Scale] = []
    entries += _column_entries(task, candidates, guide, steps, scales)
    if steps:
        entries += [Entry(syntax.Aggregate("mean", given), label) for label, given in labels.items()]
        entries += _structure_entries(task, steps, scales)
    return Vocabulary(entries, [family for family in families if family], tuple(scales))


def reach(term: syntax.Term) -> int:
    """How many edges away a term looks."""
    own = term.scope.steps if isinstance(term, syntax.Aggregate | syntax.EdgeAggregate | syntax.Degree) else 0
    return own + max(map(reach, syntax.operands(term)), default=0)


def _leads(
    name: str,
    subjects: dict[int, syntax.Checklist] | dict[int, syntax.Given],
    smoothing: Smoothing,
    of_shares: bool = False,
) -> list[Entry]:
    if len(subjects) < 2:
        return []
    siblings = syntax.Siblings(name, tuple(subjects.values()))
    return [
        Entry(
            syntax.Lead(smoothing(syntax.Aggregate("mean", subject) if of_shares else subject), siblings),
            label,
            returns_label=of_shares and smoothing.depth > 0,
        )
        for label, subject in subjects.items()
    ]


def _column_entries(
    task: Task, candidates: Candidates, guide: Floats, steps: int, scales: list[syntax.Scale]
) -> Iterator[Entry]:
    """The columns that go most with the guide, at the node and over its neighbours."""
    table, centred = task.graph.features, guide - guide.mean(axis=0)
    share = np.diff(candidates.holds.indptr) / len(guide)
    pulls = [centred, averaging(task.neighbours(include_self=False)).T @ centred][: 1 + min(steps, 1)]
    for nearby, pulled in enumerate(pulls):
        strength = np.abs(candidates.holds.T @ pulled).max(axis=1) / (np.sqrt(share * (1 - share)) + TINY)
        ranked = (candidates.members[position] for position in np.argsort(-strength, kind="stable"))
        terms = dict.fromkeys(
            syntax.Checklist((member,)) if isinstance(member.constant, str) else syntax.Feature(member.column)
            for member in ranked
        )
        for term in list(terms)[:MAX_COLUMNS]:
            if not nearby:
                yield Entry(term)
                continue
            yield Entry(syntax.Aggregate("mean", term))
            if isinstance(term, syntax.Feature):
                scales.append(scale_of(term.name, table.column(term.name)))


def _structure_entries(task: Task, steps: int, scales: list[syntax.Scale]) -> Iterator[Entry]:
    graph, table = task.graph, task.graph.edge_features
    scopes = (
        [syntax.Scope(direction="in"), syntax.Scope(direction="out")] if graph.directed else [syntax.Scope()]
    )
    yield from (Entry(syntax.Degree(scope)) for scope in dict.fromkeys([syntax.Scope(), *scopes]))
    if steps > 1:
        yield from (Entry(syntax.Aggregate(fold, syntax.Degree())) for fold in ("mean", "max", "min"))
    yield from (Entry(syntax.EdgeAggregate("count", None, scope)) for scope in scopes)
    for name in [name for name in table.names if name not in table.categories][:MAX_EDGE_COLUMNS]:
        column = table.column(name)
        if len(np.unique(column[~np.isnan(column)])) > 1:
            scales.append(scale_of(name, column, of_edges=True))
            yield from (
                Entry(syntax.EdgeAggregate(fold, name, scope)) for scope in scopes for fold in ("sum", "mean")
            )


def scale_of(name: str, column: Floats, of_edges: bool = False) -> syntax.Scale:
    """A step well below the usual distance between values, and an offset if they lie far from 0."""
    distinct = np.unique(column[~np.isnan(column)])
    low, high = decimal(distinct[len(distinct) // 4]), decimal(distinct[3 * len(distinct) // 4])
    spread = high - low or Decimal(1)
    exponent = max(spread.adjusted() + 1 - SIGNIFICANT_DIGITS, -300)
    far_from_zero = abs(low) > 1000 * spread
    offset = (
        Decimal(f"{int(low.scaleb(-spread.adjusted()))}e{spread.adjusted()}") if far_from_zero else Decimal(0)
    )
    return syntax.Scale(name, Decimal(f"1e{exponent}"), offset, of_edges)
