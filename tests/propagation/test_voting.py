"""The propagated labels and their explanations, against values worked out by hand."""

import json
from dataclasses import replace

import numpy as np
import pytest

from gdlearn.errors import InputError
from gdlearn.explanation import Explainer
from gdlearn.graph import Graph
from gdlearn.language import parse
from gdlearn.propagation import Propagation, Settings
from generators import random_graph, random_program

COLOURS = parse("""gdl 1 classes red, blue
    rule red 0.8 node x <f: [1, ]> target node x
    default blue proba red 0.4, blue 0.6""")


def propagate(**settings):
    """A blue hub with two red leaves, and a blue node that stands alone."""
    graph = Graph.from_edges([(0, 1), (0, 2)], 4, {"f": [0, 1, 1, 0]}, node_ids=["hub", "a", "b", "alone"])
    return Propagation(Explainer(COLOURS, graph), Settings(**settings))


@pytest.mark.parametrize(
    ("weighting", "red", "blue"), [("activation", 1, 1), ("score", 0.8, 0.6), ("confidence", 0.64, 0.36)]
)
def test_one_step_follows_the_formula(weighting, red, blue):
    run = propagate(alpha=0.5, steps=1, weighting=weighting)
    leaf = [red / 2, blue / 4]
    assert run.scores == pytest.approx(np.array([[red, blue / 2], leaf, leaf, [0, blue]]))
    assert run.labels.tolist() == ["red", "red", "red", "blue"]


def test_a_second_step_brings_votes_back():
    run = propagate(alpha=0.2, steps=2, weighting="activation")
    assert run.scores[0] == pytest.approx([2 * 2 * 0.8 * 0.2, 0.8**2 + 0.2**2])
    assert run.labels[0] == "blue"


def test_only_labels_at_the_threshold_vote():
    assert propagate(alpha=0.5, steps=1, threshold=0.8, weighting="score").scores[0] == pytest.approx(
        [0.8, 0]
    )
    silent = propagate(steps=1, threshold=0.801)
    assert silent.labels.tolist() == ["blue", "red", "red", "blue"]
    assert "No vote reaches the node, so it keeps that label." in str(silent.explain("hub"))


def test_a_tie_goes_to_the_strict_label():
    graph = Graph.from_edges([(0, 1)], 2, {"f": [0, 1]})
    run = Propagation(Explainer(COLOURS, graph), Settings(alpha=0.5, steps=1, weighting="activation"))
    assert run.scores.tolist() == [[0.5, 0.5], [0.5, 0.5]]
    assert run.labels.tolist() == ["blue", "red"]


def test_the_explanation_says_which_rule_at_which_neighbour_gave_how_much():
    why = propagate(alpha=0.5, steps=1, weighting="score").explain("hub")
    assert str(why).splitlines()[:6] == [
        "Node hub is labelled red in the propagated mode, with a score of 0.8 against 0.3 for blue.",
        "At the node itself, the default says blue.",
        "The largest votes:",
        "  - 0.4 for red from rule 1 at node a, 1 step away",
        "  - 0.4 for red from rule 1 at node b, 1 step away",
        "  - 0.3 for blue from the default at the node itself",
    ]
    record = json.loads(why.to_json())
    assert record["contributions"][0] == {
        "node": "a",
        "distance": 1,
        "rule": 1,
        "label": "red",
        "amount": 0.4,
    }
    assert record["evidence"] == {"nodes": ["hub", "a"], "edges": [["hub", "a"]]}
    assert "certificate" not in record


def test_the_guarantee_by_hand():
    # On hub and a alone, 0.4 arrives for red and 0.3 stays for blue. One of three links is severed.
    bound = propagate(alpha=0.5, steps=1, weighting="score").explain("hub").guarantee
    assert (bound.margin, bound.structure, bound.activations) == pytest.approx((0.5, 0.4, 0))
    assert (bound.conductance, bound.loss_by_conductance) == pytest.approx((1 / 3, 1))
    assert (bound.keeps_label, bound.keeps_label_by_conductance) == (True, False)


def random_runs(seeds):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        graph = random_graph(rng, 10, 14)
        settings = Settings(
            alpha=float(rng.choice([0.1, 0.333, 0.7, 1])),
            steps=int(rng.integers(1, 4)),
            threshold=float(rng.choice([0, 0.4])),
            weighting=str(rng.choice(["activation", "score", "confidence"])),
        )
        yield rng, Propagation(Explainer(random_program(rng, "node", graph), graph), settings)


def test_no_steps_is_the_strict_mode():
    differing = 0
    for _, run in random_runs(range(40)):
        strict = [run.explainer.program.outcomes[each] for each in run.explainer.prover.winners]
        assert Propagation(run.explainer, replace(run.settings, steps=0)).labels.tolist() == strict
        differing += run.labels.tolist() != strict
    assert differing > 5


def test_renumbering_changes_no_score():
    for rng, run in random_runs(range(30)):
        order = rng.permutation(10)
        shuffled = run.graph.subgraph(order, rng.permutation(14))
        again = Propagation(Explainer(run.explainer.program, shuffled), run.settings)
        assert (again.scores == run.scores[order]).all()
        assert (again.labels == run.labels[order]).all()


def test_contributions_add_up_to_the_scores():
    for _, run in random_runs(range(20)):
        for node in range(4):
            why = run.explain(node)
            for label, score in why.scores.items():
                arrived = sum(each.amount for each in why.contributions if each.match.label == label)
                assert arrived == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 1.5}, "alpha must be from 0 to 1"),
        ({"alpha": float("nan")}, "alpha must be from 0 to 1"),
        ({"alpha": 0.0004}, "at most 3 decimals"),
        ({"threshold": "high"}, "the threshold must be from 0 to 1"),
        ({"steps": 33}, "steps must be a whole number from 0 to 32, not 33"),
        ({"voters": 0}, "voters must be a whole number from 1"),
        ({"weighting": "best"}, "one of activation, score, confidence, not 'best'"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Settings(**settings)


def test_a_model_of_graphs_is_refused():
    model = parse("gdl 1 classes a, b rule a 1 node x target graph default b")
    with pytest.raises(InputError, match="labels nodes, but this model labels graphs"):
        Propagation(Explainer(model, Graph([[0]])), Settings())
