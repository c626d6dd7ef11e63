"""Rules on a node's own features, tried first, so that the clearest nodes are their own evidence."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from gdlearn.arrays import Flags
from gdlearn.learning.clock import Clock
from gdlearn.learning.search.beam import Beam
from gdlearn.learning.search.growth import DraftList
from gdlearn.learning.search.optimising import optimal_rule
from gdlearn.learning.search.space import Draft
from gdlearn.learning.summary import SolverStep

# The worth of a node that is its own evidence, in hundredths of an error, at the first and second try.
SPARED_NODE = (6, 2)
# In prices of a rule.
MAX_HARM = 2
MAX_CONDITIONS = 2


def find_shortcuts(
    beam: Beam, draft: DraftList, own: Flags, clock: Clock
) -> tuple[list[Draft], list[SolverStep]]:
    """At most one rule a class, on the terms flagged in `own`, to go before the list."""
    space = beam.space
    simple = list(takewhile(lambda rule: all(own[span.term] for span in rule.spans), draft.rules))
    if len(simple) == len(draft.rules):
        return [], []
    narrow = beam.within(replace(space, max_conditions=min(space.max_conditions, MAX_CONDITIONS)), own)
    predicted = space.predict(draft.rules, draft.default)
    shortcuts: list[Draft] = []
    steps: list[SolverStep] = []
    for label in np.argsort(-np.bincount(predicted), kind="stable").tolist():
        if len(shortcuts) + len(draft.rules) >= space.max_rules or clock.expired():
            break
        spared = (predicted == label) & (space.predict(shortcuts + simple, -1) < 0)
        gains = space.gains(label, shortcuts, draft.rules, draft.default)
        for worth in SPARED_NODE:
            proposals = narrow.propose(label, gains + worth * spared)
            if not proposals.ranked or proposals.ranked[0][0] <= space.rule_price:
                break
            spans, solved = optimal_rule(narrow.space, proposals, gains + worth * spared, clock)
            # Evidence must not be bought with accuracy, however many nodes a rule would spare.
            if -(gains @ space.covers(spans)) <= MAX_HARM * space.rule_price:
                shortcuts.append(Draft(label, spans))
                steps += solved
                break
    return shortcuts, steps
