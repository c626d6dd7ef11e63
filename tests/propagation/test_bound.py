"""The Fidelity bound, against the model rerun on every cut of small graphs."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from gdlearn.explanation import Explainer
from gdlearn.graph import Graph
from gdlearn.language import parse
from gdlearn.metrics import measure
from gdlearn.propagation import FidelityBound, Propagation, Settings
from generators import random_graph, random_program

N_NODES = 5
SLACK = 1e-9


def random_run(seed, n_nodes, n_edges):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, n_nodes, n_edges)
    settings = Settings(
        alpha=float(rng.choice([0.02, 0.1, 0.5, 0.8, 1])),
        steps=int(rng.integers(4)),
        threshold=float(rng.choice([0, 0, 0.4])),
        weighting=str(rng.choice(["activation", "score", "confidence"])),
    )
    return Propagation(Explainer(random_program(rng, "node", graph), graph), settings)


def every_cut(run):
    """Each node of each set of nodes: its guarantee, and its true margin and whether its label stayed."""
    for size in range(1, run.graph.n_nodes + 1):
        for kept in map(np.array, combinations(range(run.graph.n_nodes), size)):
            cut = Propagation(Explainer(run.explainer.program, run.graph.subgraph(kept)), run.settings)
            for position, node in enumerate(kept.tolist()):
                scores, label = cut.scores[position], run.codes[node]
                margin = float(scores[label] - np.delete(scores, label).max())
                yield run.guarantee(node, kept), margin, cut.codes[position] == label


def test_no_cut_takes_more_than_the_bound_allows():
    seen = Counter()
    for seed in range(30):
        for bound, margin, stayed in every_cut(random_run(seed, N_NODES, 6)):
            loss = bound.structure + bound.activations
            assert bound.margin - margin <= loss + SLACK
            assert loss <= bound.loss_by_conductance + SLACK
            assert stayed or not bound.keeps_label
            assert bound.keeps_label or not bound.keeps_label_by_conductance
            seen.update(
                changed=not stayed,
                proved=bound.keeps_label,
                by_conductance=bound.keeps_label_by_conductance and bound.conductance > 0,
                structure_matters=bound.margin - margin > bound.activations + SLACK,
                activations_matter=bound.margin - margin > bound.structure + SLACK,
            )
    assert min(seen.values()) > 30, seen


def test_a_kept_node_may_fall_to_an_earlier_and_less_confident_rule_of_its_class():
    model = parse("""gdl 1 classes red, blue
        rule red 0.9 node x <f: [1, 1], degree: [, 1]> target node x proba red 0.51, blue 0.49
        rule red 0.8 node x <f: [1, 1]> target node x proba red 1, blue 0
        default blue proba red 0.3, blue 0.7""")
    graph = Graph.from_edges([(0, 1), (0, 2)], 3, {"f": [1, 0, 1]})
    run = Propagation(Explainer(model, graph), Settings(alpha=0.5, steps=1, weighting="score"))
    bound = run.guarantee(0, np.array([0, 1]))
    assert run.labels[0] == "red"
    assert run.plan.classes[run.rerun(graph.subgraph([0, 1]))[0]] == "blue"
    assert bound.activations == pytest.approx((1 - 0.51) / 2)
    assert not bound.keeps_label


def test_measured_fidelity_stays_under_the_reported_bound():
    measured = []
    for seed in range(30):
        run = random_run(seed, 12, 18)
        metrics = measure(run)
        assert (
            metrics.fidelity_minus <= metrics.fidelity_bound == run.bound.fidelity <= run.bound.by_conductance
        )
        assert metrics.sparsity == run.bound.sparsity
        measured.append(metrics.fidelity_minus)
    assert max(measured) > 0


def test_the_printed_bound_is_rounded_up_and_promises_no_certificate():
    text = str(FidelityBound(3, 1 / 3, 0.5, 1.0, 0.2))
    assert "Fidelity- is at most 0.334 at a sparsity of 0.50" in text
    assert "no strict certificate" in text
