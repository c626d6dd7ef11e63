"""The stages of learning, in order."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gdlearn.arrays import Ints
from gdlearn.graph import UNKNOWN, Graph
from gdlearn.language import Program, lower
from gdlearn.learning.assembly import draft_program, finished_program, rule_records
from gdlearn.learning.clock import Clock
from gdlearn.learning.columns import FeatureKinds, feature_kinds
from gdlearn.learning.exact import search_exactly
from gdlearn.learning.examples import rank_terms
from gdlearn.learning.guide import fit_guide
from gdlearn.learning.members import candidate_members
from gdlearn.learning.objective import Objective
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


def learn(
    graph: Graph, validation: Any, settings: Settings, clock: Clock, progress: Progress
) -> tuple[Program, FitSummary]:
    task = make_task(graph, validation, settings, clock, progress)
    # Sums in another order round differently, so more threads could give another model.
    with threadpool_limits(limits=1):
        kinds = feature_kinds(graph.features)
        task.clock.allow(0.35)
        guide = fit_guide(task, kinds)
        objective = Objective.of(task, guide)
        rows = task.random("examples").permutation(graph.n_nodes)[:MAX_EXAMPLES]
        program, steps = (
            _search_exactly(task, objective) if settings.exact else _search(task, kinds, objective, rows)
        )
    plan = lower(program)
    winners = winning_rules(plan, graph)
    program = finished_program(task, program, winners, objective.targets)
    predicted = plan.outcome_codes[winners]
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


def _search(
    task: Task, kinds: FeatureKinds, objective: Objective, rows: Ints
) -> tuple[Program, list[SolverStep]]:
    clock = task.clock
    clock.allow(0.55)
    candidates = candidate_members(task.graph.features, kinds)
    sets = choose_sets(task, candidates, objective.targets, rows)
    clock.allow(0.65)
    vocabulary = build_vocabulary(task, candidates, sets, objective.targets)
    terms = rank_terms(task, vocabulary, rows)
    reaches = np.array([reach(term.entry.term) for term in terms], dtype=np.int64)
    space = Space(
        ranks=np.array([term.ranks for term in terms], dtype=np.int32).reshape(len(terms), len(rows)),
        costs=objective.costs(rows),
        about=np.array(
            [UNKNOWN if term.entry.about is None else term.entry.about for term in terms], dtype=np.int64
        ),
        rule_price=objective.rule_price(len(rows)),
        condition_prices=[objective.condition_price(len(rows), steps) for steps in reaches],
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


def _search_exactly(task: Task, objective: Objective) -> tuple[Program, list[SolverStep]]:
    task.clock.allow(0.92)
    size = task.graph.n_nodes
    result = search_exactly(
        task.graph if task.steps else task.graph.subgraph(np.arange(size), edges=[]),
        objective.costs(np.arange(size)),
        task.classes,
        max_rules=task.settings.rule_limit(len(task.classes)),
        max_conditions=task.settings.condition_limit,
        rule_price=objective.rule_price(size),
        condition_price=objective.condition_price(size),
        deadline=task.clock.deadline,
    )
    task.clock.fired |= result.out_of_time
    return result.program, [
        SolverStep("program", result.space, 0, result.cost, result.lower_bound, 0, result.problem)
    ]
