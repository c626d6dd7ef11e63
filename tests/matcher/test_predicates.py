"""Values worked out by hand. Both engines and the reference must give each one, and no other."""

from decimal import Decimal

import numpy as np
import pytest

import reference
from gdlearn import matcher
from gdlearn.asp import semantics
from gdlearn.errors import InputError
from gdlearn.graph import Graph
from gdlearn.language import lower, parse

# 0 -> 1 twice, 2 -> 0, 1 -> 2, 2 -> 3, a loop at 3, and 4 on its own.
GRAPH = Graph.from_edges(
    [(0, 1), (0, 1), (2, 0), (1, 2), (2, 3), (3, 3)],
    5,
    {
        "f": [1, -2, 0, np.nan, 5],
        "colour": ["red", "red", "blue", "blue", None],
        "tiny": [1e-9, 2e-9, 4e-9, 0, 0],
        "huge": [1e15, 1e15 + 1, 1e15 + 4, 1e15, 0],
        "tie": [0.125, -0.125, 2.675, 0, 0],
    },
    ["a", "b", None, "a", None],
    directed=True,
    edge_features={"amount": [10, 20, 0, np.nan, 5, 7], "kind": ["pay", "pay", "owe", "pay", "owe", "pay"]},
)
HEADER = """gdl 1 classes a, b resolution 0.01
scale f 0.01 scale tiny 1e-11 scale huge 0.1 offset 1e15 scale tie 0.01
set red = {colour = "red", f > 0} set blue = {colour = "blue"} set low = {f <= 0}
siblings moods = {red, blue, low}
"""
VALUES = {
    "f": "1 -2 0 - 5",
    "red": "2 1 0 0 1",
    '{colour != "red", f}': "1 1 1 1 1",
    "given(a)": "1 0 - 1 -",
    "degree": "2 2 3 1 0",
    "degree(in)": "1 1 1 1 0",
    "degree(out)": "1 1 2 0 0",
    "degree(within 2)": "3 3 3 3 0",
    "degree(within 2, out)": "2 3 3 0 0",
    'degree(via kind = "pay")': "1 2 1 0 0",
    "sum(f)": "-2 1 -1 0 0",
    "mean(f)": "-1 0.5 -0.5 0 -",
    "mean(f, self)": "-0.34 -0.34 -0.34 0 5",
    "max(f)": "0 1 1 0 -",
    "min(f)": "-2 0 -2 0 -",
    "count(f)": "1 1 2 0 0",
    "count(red - blue)": "2 2 3 1 0",
    "sum(f, within 2)": "-2 1 -1 -1 0",
    "mean(red)": "0.5 1 1 0 -",
    "mean(mean(blue))": "0.41 0.41 0.66 0.33 -",
    "ldist(a)": "0 1 0.66 - -",
    "ldist(a, within 2)": "0.5 1 0.66 0.5 -",
    "homo(colour)": "0.5 0.5 0.33 1 -",
    "homo(degree)": "0.5 0.5 0 0 -",
    "homo(given(a), within 2)": "0.5 0 - 0.5 -",
    "sum(edge)": "3 3 3 2 0",
    "sum(edge.amount)": "30 30 5 12 0",
    "sum(edge.amount, in)": "0 30 0 12 0",
    "count(edge.amount)": "2 2 1 2 0",
    "mean(edge.amount, out)": "15 - 2.5 7 -",
    'max(edge.amount, via kind = "owe")': "0 - 5 5 -",
    "f - mean(red)": "0.5 -3 -1 - -",
    "lead(red, moods)": "2 0 -1 -1 1",
    "lead(mean(red), moods)": "-0.5 0.5 0.67 -1 -",
    "mean(tiny, self)": "2.33e-9 2.33e-9 1.75e-9 2e-9 0",
    "mean(huge)": "1000000000000002.5 1000000000000002 1000000000000000.3 1000000000000004 -",
    "sum(sum(huge))": "5000000000000005 5000000000000006 5000000000000013 3000000000000001 0",
    # Ties round up, and 2.675 as a double is just under its tie.
    "max(tie, in)": "2.67 0.13 -0.12 2.67 -",
}
ENGINES = {
    "matcher": lambda program, graph: matcher.match_rules(lower(program), graph),
    "asp": lambda program, graph: semantics.match_rules(lower(program), graph),
    "reference": reference.match_rules,
}


@pytest.fixture(params=ENGINES)
def matches(request):
    def run(bodies, graph=GRAPH):
        rules = " ".join(f"rule a 1 {body}" for body in bodies)
        matched = ENGINES[request.param](parse(f"{HEADER} {rules} default b"), graph)
        return [np.flatnonzero(row).tolist() for row in matched]

    return run


@pytest.mark.parametrize("term", VALUES)
def test_a_term_has_exactly_these_values(matches, term):
    values = {node: Decimal(text) for node, text in enumerate(VALUES[term].split()) if text != "-"}
    distinct = sorted(set(values.values()))
    intervals = ["[, ]", *(f"[{value}, {value}]" for value in distinct)]
    expected = [list(values), *([node for node in values if values[node] == value] for value in distinct)]
    assert matches(f"node x <{term}: {interval}> target node x" for interval in intervals) == expected


def test_the_four_predicates_and_lead_take_their_arguments_in_order(matches):
    predicates = {
        "agg(x, f, sum, [-1, 0])": [2, 3, 4],
        "khop(x, 2, f, sum, [-1, -1])": [2, 3],
        "homo(x, colour, [0.5, ])": [0, 1, 3],
        "ldist(x, a, [, 0.66])": [0, 2],
        "lead(x, red, moods, [0, ])": [0, 1, 4],
    }
    assert matches(f"node x {each} target node x" for each in predicates) == list(predicates.values())


def test_a_bound_between_two_steps_excludes_the_nearer_value_outside_it(matches):
    intervals = {"[0.659, 0.661]": [2], "[0.661, 0.9]": [], "[0.1, 0.659]": [], "[-1e300, 1e300]": [0, 1, 2]}
    assert matches(f"node x ldist(x, a, {each}) target node x" for each in intervals) == list(
        intervals.values()
    )


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("node x node y edge (x, y) target node x", [0, 1, 2]),
        ("node x node y node z edge (x, y) edge (x, z) target node x", [2]),
        ("node x node y node z edge (x, y) edge (y, z) edge (z, x) target node x", [0, 1, 2]),
        ("node x node y edge (x, y) edge (y, x) target node x", []),
        ("node x node y edge (x, y) edge (x, y) target node y", [1]),
        ("node x edge (x, x) target node x", [3]),
        ("node x node y <f: [5, 5]> target node x", [0, 1, 2, 3]),
        ('node x node y edge (x, y) <kind = "pay"> target edge (x, y)', [0, 1, 3]),
        ("node x node y edge (x, y) edge (x, y) <amount: [, 10]> target edge (x, y)", [1]),
        ("node x <degree: [3, ]> target graph", [0]),
        ("node x <degree: [4, ]> target graph", []),
    ],
)
def test_patterns_are_directed_injective_and_not_induced(matches, pattern, expected):
    assert matches([pattern]) == [expected]


def test_a_pattern_stays_inside_one_graph_of_a_collection(matches):
    collection = Graph.from_edges([], 4, {"f": [1, 1, 1, 2]}, graph_index=[0, 1, 2, 2])
    assert matches(["node x <f: [1, 1]> node y target graph"], collection) == [[2]]


@pytest.mark.parametrize("engine", [matcher, semantics], ids=["matcher", "asp"])
@pytest.mark.parametrize(
    ("term", "graph", "message"),
    [
        ("color", GRAPH, r"needs the feature 'color', which the graph lacks \(the closest is 'colour'\)"),
        ("sum(edge.cost)", GRAPH, "needs the edge column 'cost', which the graph lacks"),
        ("mean(colour)", GRAPH, "needs numbers in the feature 'colour', which holds text such as 'blue'"),
        ('{f = "one"}', GRAPH, "needs text in the feature 'f', which holds numbers"),
        ("ldist(a)", GRAPH.with_labels(None), "has no label column; .* read label ="),
        ("ldist(a)", GRAPH.with_labels([0, 1, 0, 1, 0]), "such as 'a', but the graph has only others"),
    ],
)
def test_a_graph_without_what_the_model_reads_is_refused(engine, term, graph, message):
    plan = lower(parse(f"{HEADER} rule a 1 node x <{term}: [0, ]> target node x default b"))
    with pytest.raises(InputError, match=message):
        engine.winning_rules(plan, graph)


def test_a_label_column_with_no_known_label_is_fine(matches):
    bodies = ["node x ldist(x, a, [, ]) target node x", "node x agg(x, given(a), sum, [0, 0]) target node x"]
    assert matches(bodies, GRAPH.with_labels([None] * 5)) == [[], [0, 1, 2, 3, 4]]
