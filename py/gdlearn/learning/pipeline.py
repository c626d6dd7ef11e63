"""The stages of learning, in order."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gdlearn.arrays import Floats, Ints
from gdlearn.graph import UNKNOWN, Graph
from gdlearn.language import Program, lower
from gdlearn.learning.assembly import draft_program, finished_program, rule_records
from gdlearn.learning.columns import FeatureKinds, feature_kinds
from gdlearn.learning.examples import rank_terms
from gdlearn.learning.guide import Guide, fit_guide
from gdlearn.learning.members import candidate_members
from gdlearn.learning.numerics import one_hot
from gdlearn.learning.search.beam import Beam
from gdlearn.learning.search.growth import grow, opening_list
from gdlearn.learning.search.optimising import optimise
from gdlearn.learning.search.shortcuts import find_shortcuts
from gdlearn.learning.search.space import Space
from gdlearn.learning.sets import choose_sets
from gdlearn.learning.settings import Settings
from gdlearn.learning.summary import FitSummary, SolverStep
from gdlearn.learning.task import Task, make_task
from gdlearn.learning.vocabulary import build_vocabulary, reach
from gdlearn.matcher import winning_rules
from gdlearn.progress import Progress

MAX_EXAMPLES = 20_000
ERROR_COST = 100
# The price of a rule or a condition, as a share of the examples, and at the least as a share of one error.
RULE_PRICE, LEAST_RULE_PRICE = 0.0005, 0.5
CONDITION_PRICE, LEAST_CONDITION_PRICE = 0.0001, 0.25
# A condition that looks further needs more evidence, so its price grows with its steps.
REACH_PRICES = (1, 1, 2, 40)


def learn(
    graph: Graph, validation: Any, settings: Settings, progress: Progress
) -> tuple[Program, FitSummary]:
    task = make_task(graph, validation, settings, progress)
    # Sums in another order round differently, so more threads could give another model.
    with threadpool_limits(limits=1):
        kinds = feature_kinds(graph.features)
        task.clock.allow(0.35)
        guide = fit_guide(task, kinds)
        rows, targets = _examples(task), _targets(task, guide)
        search = _search_exactly if settings.exact else _search
        program, steps = search(task, kinds, targets, rows)
    winners = winning_rules(lower(program), graph)
    program = finished_program(task, program, winners, targets)
    predicted = np.array([task.classes.index(label) for label in program.outcomes])[winners]
    return program, FitSummary(
        guide=guide.weights,
        guide_accuracy=guide.accuracy,
        agreement=float((predicted == guide.probabilities.argmax(axis=1)).mean()),
        examples=graph.n_nodes if settings.exact else len(rows),
        steps=tuple(steps),
        records=rule_records(task, program, winners),
        seconds=task.clock.elapsed,
        time_limit_reached=task.clock.fired,
    )


def _examples(task: Task) -> Ints:
    """A random sample of the nodes, in random order."""
    return task.random("examples").permutation(task.graph.n_nodes)[:MAX_EXAMPLES]


def _targets(task: Task, guide: Guide) -> Floats:
    """The guide's distributions, moved toward the given labels as far as those are predictable at all."""
    targets, labelled = guide.probabilities.copy(), task.given != UNKNOWN
    trust = guide.accuracy**0.5
    targets[labelled] += trust * (one_hot(task.given[labelled], len(task.classes)) - targets[labelled])
    return targets


def _costs(guide: Floats) -> Ints:
    """The errors that the guide expects from each class, beyond those of its own choice."""
    result: Ints = np.rint((guide.max(axis=1, keepdims=True) - guide) * ERROR_COST).astype(np.int64)
    return result


def _prices(examples: int) -> tuple[int, int]:
    return (
        round(ERROR_COST * max(RULE_PRICE * examples, LEAST_RULE_PRICE)),
        round(ERROR_COST * max(CONDITION_PRICE * examples, LEAST_CONDITION_PRICE)),
    )


def _search(task: Task, kinds: FeatureKinds, guide: Floats, rows: Ints) -> tuple[Program, list[SolverStep]]:
    clock = task.clock
    clock.allow(0.55)
    candidates = candidate_members(task.graph.features, kinds)
    sets = choose_sets(task, candidates, guide, rows)
    clock.allow(0.65)
    vocabulary = build_vocabulary(task, candidates, sets, guide)
    terms = rank_terms(task, vocabulary, rows)
    rule_price, condition_price = _prices(len(rows))
    reaches = np.array([reach(term.entry.term) for term in terms], dtype=np.int64)
    space = Space(
        ranks=np.array([term.ranks for term in terms], dtype=np.int32).reshape(len(terms), len(rows)),
        costs=_costs(guide[rows]),
        about=np.array(
            [UNKNOWN if term.entry.about is None else term.entry.about for term in terms], dtype=np.int64
        ),
        rule_price=rule_price,
        condition_prices=(condition_price * np.take(REACH_PRICES, reaches, mode="clip")).tolist(),
        max_rules=task.settings.rule_limit(len(task.classes)),
        max_conditions=task.settings.condition_limit,
    )
    position = {id(term.entry): index for index, term in enumerate(terms)}
    openings = [
        [position[id(each)] for each in leads if id(each) in position] for leads in vocabulary.openings
    ]
    clock.allow(0.8)
    draft, beam = opening_list(space, openings, clock), Beam(space)
    grow(beam, draft, clock, task.progress)
    clock.allow(0.92)
    shortcuts, steps = find_shortcuts(beam, draft, reaches == 0, clock)
    steps += optimise(beam.within(space.below(shortcuts)), draft, clock, task.progress)
    draft.rules = space.in_use(shortcuts + draft.rules)
    return draft_program(task, vocabulary, terms, draft), steps


def _search_exactly(
    task: Task, kinds: FeatureKinds, guide: Floats, rows: Ints
) -> tuple[Program, list[SolverStep]]:
    from gdlearn.learning.exact import search_exactly

    task.clock.allow(0.92)
    rule_price, condition_price = _prices(len(guide))
    result = search_exactly(
        task.graph,
        _costs(guide),
        task.classes,
        max_rules=task.settings.rule_limit(len(task.classes)),
        max_conditions=task.settings.condition_limit,
        rule_price=rule_price,
        condition_price=condition_price,
        deadline=task.clock.deadline,
    )
    task.clock.fired |= result.out_of_time
    return result.program, [
        SolverStep("program", result.space, 0, result.cost, result.lower_bound, 0, result.problem)
    ]
