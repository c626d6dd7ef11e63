"""A first list, grown greedily: the start from which the solvers work."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gdlearn.learning.clock import Clock
from gdlearn.learning.search.beam import Beam
from gdlearn.learning.search.space import Draft, Space, Span
from gdlearn.progress import Progress


@dataclass
class DraftList:
    """`spares` are rules that paid their price but lost to a better one; the list selection may use them."""

    rules: list[Draft]
    default: int
    spares: list[Draft] = field(default_factory=list)


def opening_list(space: Space, openings: Sequence[Sequence[int]], clock: Clock) -> DraftList:
    """The cheapest of the lists that give each class the examples on which its lead is high."""
    lists = [DraftList([], int(space.costs.sum(axis=0).argmin()))]
    lists += [_lead_list(space, terms) for at, terms in enumerate(openings) if not (at and clock.expired())]
    return min(lists, key=lambda each: space.cost(each.rules, each.default))


def grow(beam: Beam, draft: DraftList, clock: Clock, progress: Progress) -> None:
    """Add the most valuable rule, first or last in the list, until none pays its price."""
    space = beam.space
    # A place's last worth is taken as a bound on its next, so most places are searched seldom.
    hopes = {(label, first): np.inf for first in (True, False) for label in range(space.costs.shape[1])}
    fresh: dict[tuple[int, bool], Draft] = {}
    while len(draft.rules) < space.max_rules and not clock.expired():
        progress("rules", len(draft.rules), space.max_rules)
        label, first = place = max(hopes, key=hopes.__getitem__)
        if hopes[place] <= 0:
            break
        if place in fresh:
            draft.rules.insert(0 if first else len(draft.rules), fresh.pop(place))
            draft.spares += fresh.values()
            fresh.clear()
            continue
        before, after = ([], draft.rules) if first else (draft.rules, [])
        gains = space.gains(label, before, after, draft.default)
        promising = gains[gains > 0].sum() > space.rule_price
        ranked = beam.propose(label, gains).ranked if promising else []
        hopes[place] = ranked[0][0] if ranked else 0
        if hopes[place] > 0:
            fresh[place] = Draft(label, ranked[0][1])
    progress("rules", space.max_rules, space.max_rules)


def _lead_list(space: Space, terms: Sequence[int]) -> DraftList:
    """One rule a lead, each threshold moved in turn to its best place; the largest class is the default."""
    default = int(space.costs.sum(axis=0).argmin())
    terms = [term for term in terms if space.about[term] != default][: space.max_rules]
    tops = [int(space.ranks[term].max()) for term in terms]
    rules = [
        Draft(int(space.about[term]), (Span(term, top + 1, top),))
        for term, top in zip(terms, tops, strict=True)
    ]
    for _ in range(2):
        for position, (term, top) in enumerate(zip(terms, tops, strict=True)):
            label = rules[position].label
            gains = space.gains(label, rules[:position], rules[position + 1 :], default)
            from_rank = np.bincount(space.ranks[term] + 1, gains, top + 3)[:0:-1].cumsum()[::-1]
            rules[position] = Draft(label, (Span(term, int(from_rank.argmax()), top),))
    return DraftList([rule for rule in rules if rule.spans[0].low <= rule.spans[0].high], default)
