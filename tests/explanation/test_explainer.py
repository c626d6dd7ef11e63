"""Explanations of small graphs, against values worked out by hand."""

import json
from decimal import Decimal

import numpy as np
import pytest

from gdlearn.errors import InputError
from gdlearn.explanation import Drop, Explainer, Sides
from gdlearn.graph import Graph
from gdlearn.language import parse, syntax

PAPERS = parse("""
gdl 1 classes Biology, Physics, Other resolution 0.001
set life = {gene, cell}
set matter = {quark, mass}
siblings topics = {life, matter}
rule Biology 0.9 node x lead(x, mean(life, self), topics, [0.5, ]) target node x
rule Physics 0.8 node x lead(x, mean(matter, self), topics, [0.5, ]) target node x
rule Biology 0.7 node x <life: [1, ]> target node x
default Other
""")


@pytest.fixture
def papers():
    """ann cites bob and cy; cy cites dee; eve stands alone."""
    words = {
        "gene": [1, 1, 0, 0, 0],
        "cell": [0, 1, 0, 0, 0],
        "quark": [0, 0, 1, 1, 0],
        "mass": [0, 0, 0, 1, 0],
    }
    ids = ["ann", "bob", "cy", "dee", "eve"]
    return Explainer(PAPERS, Graph.from_edges([(0, 1), (0, 2), (2, 3)], 5, words, node_ids=ids))


def program(*rules):
    return parse(f"gdl 1 classes yes, no resolution 0.001 {' '.join(rules)} default no")


def test_a_condition_comes_with_its_value_and_what_made_it(papers):
    why = papers.explain("ann")
    (finding,) = why.conditions
    assert (why.label, why.rule) == ("Biology", PAPERS.rules[0])
    assert (finding.value, finding.holds) == (Decimal("0.667"), True)
    assert finding.sides == Sides(Decimal(1), "matter", Decimal("0.333"))
    assert dict(finding.neighbours) == pytest.approx({"bob": 2 / 3, "ann": 1 / 3})
    assert [(member.column, round(amount, 3)) for member, amount in finding.members] == [
        ("gene", 0.667),
        ("cell", 0.333),
    ]


def test_the_sentences_use_the_users_names(papers):
    assert str(papers.explain("cy")).splitlines()[:4] == [
        "Node cy is labelled Physics by rule 2 of 3, because:",
        "  - the average matter count over itself and its neighbours leads the other topics by at least 0.5"
        " (here 0.667 ahead: 1 against 0.333 for life).",
        "    That comes from quark and mass, at the node itself and node dee.",
        "The closest rival is Biology: its rule 1 applies only if the average life count over itself and its"
        " neighbours leads the other topics by at least 0.5 (here 0.667 behind: 0.333 against 1 for matter).",
    ]


def test_matching_rules_are_listed_in_order_up_to_top_k(papers):
    assert [each.position for each in papers.explain("ann").matches] == [0, 2, 3]
    assert [each.position for each in papers.explain("ann", top_k=1).matches] == [0]
    assert "Also matching, later in the list: rule 3 (Biology)." in str(papers.explain("ann"))


def test_the_evidence_is_that_of_the_certificate(papers):
    why = papers.explain("cy")
    assert why.nodes == why.certificate.nodes == ("cy", "dee")
    assert why.edges == (("cy", "dee"),)
    assert (why.certificate.kind, why.minimal) == ("bounds", None)


def test_the_default_is_explained_as_such(papers):
    why = papers.explain("eve")
    assert (why.label, why.rule, why.nodes, why.conditions) == ("Other", None, ("eve",), ())
    assert why.counterfactual is None
    assert str(why).startswith("Node eve is labelled Other by default, because no rule matches it.")
    assert "No small change was found" in str(why)


def test_the_closest_rival_is_the_nearest_miss_and_not_the_first():
    model = parse("""gdl 1 classes young, old, middle
        rule young 0.9 node x <age: [, 20]> target node x
        rule old 0.8 node x <degree: [5, ]> target node x
        rule old 0.7 node x agg(x, age, mean, [61, ]) target node x
        default middle""")
    graph = Graph.from_edges([(0, 1), (1, 2)], 3, {"age": [50, 60, 0]})
    rival = Explainer(model, graph).explain(0).rival
    assert (rival.label, rival.match.position, rival.matches) == ("old", 2, False)
    assert [each.value for each in rival.failed] == [60]


def test_a_rival_that_matches_lost_by_its_place():
    model = program(
        "rule yes 0.9 node x <f: [1, ]> target node x", "rule no 0.5 node x <f: [0, ]> target node x"
    )
    why = Explainer(model, Graph(np.zeros((1, 1)), {"f": [2.5]})).explain(0)
    assert why.conditions[0].value == Decimal("2.5")
    assert "The closest rival is no: its rule 2 matches too, but rule 1 comes first." in str(why)


def test_one_removed_edge_flips_a_label(papers):
    change = papers.explain("cy").counterfactual
    assert (change.label, change.edges, change.members) == ("Other", (("cy", "dee"),), ())
    assert str(papers.explain("cy")).endswith("The label would become Other without the edge (cy, dee).")


def test_a_member_that_0_would_pass_is_dropped_by_going_missing():
    model = program("set risky = {age < 25, debt}", "rule yes 1 node x <risky: [1, ]> target node x")
    why = Explainer(model, Graph(np.zeros((1, 1)), {"age": [20], "debt": [3]})).explain(0)
    assert set(why.counterfactual.members) == {
        Drop(0, syntax.Member("age", "<", Decimal(25)), None),
        Drop(0, syntax.Member("debt"), 0),
    }


def test_a_hub_loses_exactly_as_many_edges_as_it_must():
    star = Graph.from_edges([(0, leaf) for leaf in range(1, 41)], 41)
    why = Explainer(program("rule yes 1 node x <degree: [20, ]> target node x"), star).explain(0)
    assert len(why.counterfactual.edges) == 21


def test_a_pattern_names_the_nodes_that_it_found():
    model = program("rule yes 1 node x node y <age: [60, ]> edge (x, y) target node x")
    graph = Graph.from_edges([(0, 1), (0, 2)], 3, {"age": [30, 10, 70]}, directed=True, node_ids="abc")
    explainer = Explainer(model, graph)
    assert explainer.explain("a").embedding == {"x": "a", "y": "c"}
    assert "at node c, age is at least 60 (here 70)" in str(explainer.explain("a"))
    assert "its rule 1 needs a pattern that is not found here" in str(explainer.explain("b"))


def test_an_edge_is_named_by_its_ends_and_is_never_itself_removed():
    model = program("rule yes 1 node x <degree: [2, ]> node y edge (x, y) target edge (x, y)")
    explainer = Explainer(model, Graph.from_edges([(0, 1), (1, 2)], 3, node_ids="abc"))
    why = explainer.explain(("b", "a"))
    assert (why.target, why.label, why.counterfactual.edges) == (("a", "b"), "yes", (("b", "c"),))
    with pytest.raises(InputError, match="no edge from 'a' to 'c'"):
        explainer.explain(("a", "c"))


def test_a_graph_is_named_by_its_number():
    model = program("rule yes 1 node x node y edge (x, y) target graph")
    explainer = Explainer(model, Graph.from_edges([(1, 2)], 3, graph_index=[0, 1, 1]))
    assert str(explainer.explain(0)).startswith("Graph 0 is labelled no by default")
    assert explainer.explain(1).counterfactual.edges == ((1, 2),)
    with pytest.raises(InputError, match="the model labels graphs: give a number from 0 to 1, not 2"):
        explainer.explain(2)


def test_minimal_evidence_is_smaller_where_a_rival_fails_for_changing_reasons():
    # The first rule contradicts itself, but neither of its conditions fails on every subgraph.
    model = program(
        "rule no 0.9 node x <degree: [2, ]> agg(x, one, sum, [, 1]) target node x",
        "rule yes 0.5 node x target node x",
    )
    explainer = Explainer(model, Graph.from_edges([(0, 1), (0, 2)], 3, {"one": [1, 1, 1]}))
    assert explainer.explain(0).nodes == (0, 1, 2)
    why = explainer.explain(0, minimal=True)
    assert (why.nodes, why.minimal, why.certificate.kind) == ((0,), True, "solver")
    assert "Z3 proved that no part of this evidence can be left out." in str(why)


def test_json_holds_every_part(papers):
    record = json.loads(papers.explain("cy").to_json())
    assert (record["node"], record["label"], record["rule"]["number"]) == ("cy", "Physics", 2)
    assert record["conditions"][0]["value"] == 0.667
    assert record["conditions"][0]["sides"] == {"value": 1, "rival": "life", "rival_value": 0.333}
    assert record["rival"]["failed"][0]["value"] == -0.667
    assert record["evidence"] == {"nodes": ["cy", "dee"], "edges": [["cy", "dee"]], "minimal": None}
    assert record["certificate"]["target"] == {"node": "cy"}
    assert record["counterfactual"] == {
        "label": "Other",
        "edges": [["cy", "dee"]],
        "edge_rows": [2],
        "members": [],
    }


def test_control_characters_in_names_are_escaped():
    graph = Graph(np.zeros((1, 1)), node_ids=["a\x1b[2J\nb"])
    assert str(Explainer(program(), graph).explain("a\x1b[2J\nb")).startswith(r"Node a\x1b[2J\nb is")


@pytest.mark.parametrize(
    ("target", "top_k", "message"),
    [
        ("zed", 3, "no node 'zed'"),
        (["ann"], 3, "one node id, not list"),
        ("ann", 0, "whole number from 1, not 0"),
    ],
)
def test_bad_requests_are_refused(papers, target, top_k, message):
    with pytest.raises(InputError, match=message):
        papers.explain(target, top_k)


def test_the_lowest_degree_comes_from_the_neighbour_that_has_it():
    program = parse("gdl 1 rule a 1 node x agg(x, degree, min, [2, ]) target node x default b")
    graph = Graph.from_edges([(0, 1), (0, 2), (1, 3), (2, 3), (2, 4)], 5)
    assert Explainer(program, graph).explain(0).conditions[0].neighbours == ((1, 2.0),)
