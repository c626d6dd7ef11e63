"""Models and graphs for the tests of the prover and the checker."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from claim_cases import Case, ends
from gdlearn.checker import audit
from gdlearn.graph import Graph, Table
from gdlearn.language import core, lower, parse, syntax
from gdlearn.matcher import Evaluator
from gdlearn.matcher.decisions import match_rule
from gdlearn.proofs import Prover
from generators import pick, random_graph, random_program

SCOPES = [", self"] * 5 + ["", "", ", out", ", self, within 2", ", self, via weight > 0"]
RISK = """gdl 1
set risky = {age < 25, housing = "rent"}
rule refuse 0.9 node x agg(x, risky, mean, [1.2, ], self) target node x
rule ask 0.8 node x <age: [60, ]> node y <age: [, 30]> edge (x, y) <amount: [100, ]> target node x
default grant
"""


def borrowers():
    """Ann and Bob are refused, and Dan is asked, for the second of his two transfers with Eve."""
    return Graph.from_edges(
        [(0, 1), (0, 2), (2, 3), (3, 4), (3, 4)],
        6,
        {"age": [22, 23, 40, 65, 28, np.nan], "housing": ["rent", "rent", "own", "own", "own", None]},
        ["refuse", None, None, None, "grant", None],
        edge_features={"amount": [10, 20, 0, 50, 500]},
        node_ids=["ann", "bob", "cy", "dan", "eve", "Zoë"],
    )


def random_model(seed, n_nodes, n_edges):
    """Two seeds in three give a program over the whole language, and the third one shaped as if learned."""
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:
        graph = random_graph(rng, n_nodes, n_edges)
        return nested_program(rng, graph), graph
    graph = random_graph(rng, n_nodes, n_edges)
    return random_program(rng, pick(rng, ["node", "node", "edge", "graph"]), graph), graph


def nested_program(rng, graph):
    """Leads of nested means and sums, with coarse rounding, and bounds that some node meets exactly."""
    lines = [
        f"gdl 1 classes a, b, c resolution {pick(rng, ['1', '0.1', '0.001'])}",
        "set a = {flag, age > 1} set b = {word, size < 0, age < 3} set c = {size > 0, tiny}",
        "siblings sets = {a, b, c} siblings labels = {given(a), given(b), given(c)}",
        "siblings columns = {age, flag, word}",
    ]
    for _ in range(4):
        label = pick(rng, "abc")
        term, siblings = pick(
            rng, [(label, "sets"), (label, "sets"), (f"given({label})", "labels"), ("age", "columns")]
        )
        for _ in range(rng.integers(1, 4)):
            term = f"{pick(rng, ['mean'] * 5 + ['sum'])}({term}{pick(rng, SCOPES)})"
        lines.append(f"rule {label} 1 node x lead(x, {term}, {siblings}, [0, ]) target node x")
    program = parse("\n".join([*lines, "default a"]))
    plan = lower(program)
    evaluator, rules = Evaluator(graph, plan.terms), []
    for rule, lowered in zip(program.rules, plan.rules, strict=True):
        (condition,) = lowered.conditions
        value = int(pick(rng, evaluator.values(condition.term).numbers)) * condition.step
        bound = Decimal(value.numerator) / value.denominator
        interval = syntax.Interval(bound, None) if rng.random() < 0.7 else syntax.Interval(None, bound)
        rules.append(replace(rule, conditions=(replace(rule.conditions[0], interval=interval),)))
    return replace(program, rules=tuple(rules))


def holds_by_enumeration(plan, graph, claim):
    """Run the matcher on every graph that the claim covers: once, on all of them side by side."""
    copies = [(sorted(nodes), sorted(edges)) for nodes, edges in Case(plan, graph, claim).covered_graphs()]
    union = side_by_side(graph, copies)
    if plan.target_kind == "node":
        targets = np.flatnonzero(union.features.column("row") == claim.target)
    elif plan.target_kind == "edge":
        targets = np.flatnonzero(np.concatenate([edges for _, edges in copies]) == claim.target)
    else:
        targets = np.arange(len(copies)) * graph.n_graphs + claim.target
    assert len(targets) == len(copies)
    evaluator, label = Evaluator(union, (*plan.terms, core.Reading("row", Fraction(1), 0))), plan.default

    def matches(rule):
        return np.isin(targets, np.flatnonzero(match_rule(evaluator, rule)))

    if claim.rule < len(plan.rules):
        winner, label = plan.rules[claim.rule], plan.rules[claim.rule].label
        pins = (core.Condition(x, len(plan.terms), node, node) for x, node in enumerate(claim.embedding))
        if not matches(replace(winner, conditions=(*winner.conditions, *pins))).all():
            return False
    return not any(matches(rule).any() for rule in plan.rules[: claim.rule] if rule.label != label)


def side_by_side(graph, copies):
    """A collection of subgraphs, in which the feature `row` names the node that each node copies."""
    rows, edge_rows, pairs, owners = [], [], [], []
    for number, (nodes, edges) in enumerate(copies):
        pairs += [[len(rows) + nodes.index(end) for end in ends(graph, edge)] for edge in edges]
        rows, edge_rows, owners = rows + nodes, edge_rows + edges, owners + [number] * len(nodes)
    table, parts = graph.features, 0 if graph.graph_index is None else graph.graph_index[rows]
    columns = np.column_stack([*(table.column(name)[rows] for name in table.names), rows])
    return Graph.from_edges(
        pairs,
        len(rows),
        Table(columns, [*table.names, "row"], table.categories),
        graph.label_codes[rows],
        directed=graph.directed,
        edge_features=graph.edge_features.take(np.array(edge_rows, dtype=int)),
        class_names=graph.classes,
        graph_index=np.array(owners) * graph.n_graphs + parts,
    )


def certificates(program, graph):
    prover = Prover(program, graph)
    return [prover.certificate(prover.claim(row)) for row in range(len(prover.winners))]


def proved_and_audited(program, graph):
    proved = certificates(program, graph)
    return proved, audit(program, graph, [each.to_json() for each in proved])
