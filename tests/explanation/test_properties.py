"""Random programs over the whole language, against the whole graph and the brute-force reference."""

import json
from fractions import Fraction

import numpy as np
import pytest

from gdlearn.explanation import Explainer
from gdlearn.graph import Graph, Table
from gdlearn.language import lower, syntax
from gdlearn.matcher import winning_rules
from generators import random_graph, random_program
from reference import Reference

KINDS = ("node", "node", "edge", "graph")


def cases(seeds, n_nodes=9, n_edges=11):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        graph = random_graph(rng, n_nodes, n_edges)
        yield Explainer(random_program(rng, KINDS[seed % 4], graph), graph)


def targets(explainer):
    return range(min(4, len(explainer.prover.winners)))


def label_after(explainer, target, edge_rows, drops):
    """The answer on the whole graph with these changes made."""
    graph, program = explainer.graph, explainer.program
    values = np.column_stack([graph.features.column(name) for name in graph.features.names])
    for drop in sorted(drops, key=lambda each: each.value is None):
        values[drop.node, graph.features.position(drop.member.column)] = drop.value
    kept = np.delete(np.arange(graph.n_edges), list(edge_rows))
    changed = Graph.from_edges(
        np.column_stack([graph.sources, graph.targets])[kept],
        graph.n_nodes,
        Table(values, graph.features.names, graph.features.categories),
        graph.label_codes,
        directed=graph.directed,
        edge_features=graph.edge_features.take(kept),
        class_names=graph.classes,
        graph_index=graph.graph_index,
    )
    row = kept.tolist().index(target) if program.target_kind == "edge" else target
    return program.outcomes[winning_rules(lower(program), changed)[row]]


def test_a_counterfactual_flips_the_whole_graph_and_needs_each_of_its_parts():
    sizes = []
    for explainer in cases(range(28)):
        for target in targets(explainer):
            why = explainer.explain(target)
            if (change := why.counterfactual) is None:
                continue
            edges, drops = set(change.edge_rows), set(change.members)
            assert label_after(explainer, target, edges, drops) == change.label != why.label
            for part in [*edges, *drops]:
                assert label_after(explainer, target, edges - {part}, drops - {part}) == why.label
            sizes.append(len(change))
    assert len(sizes) > 25
    assert max(sizes) > 2


def test_where_one_removed_edge_flips_a_label_one_change_is_found():
    found = 0
    for explainer in cases(range(0, 64, 4)):
        for target in targets(explainer):
            why = explainer.explain(target)
            if any(label_after(explainer, target, [edge], []) != why.label for edge in range(11)):
                assert len(why.counterfactual) == 1
                found += 1
    assert found > 8


def test_values_are_the_references_and_their_sources_add_up():
    split = 0
    for explainer in cases(range(160)):
        reference = Reference(explainer.program, explainer.graph)
        scaled = {scale.column for scale in explainer.program.scales}
        for target in targets(explainer):
            why = explainer.explain(target)
            assert all(each.holds for each in why.conditions)
            for finding in [*why.conditions, *(why.rival.failed if why.rival else ())]:
                parts = list(syntax.walk(finding.condition.term))
                columns = {each.name for each in parts if isinstance(each, syntax.Feature)}
                if columns <= scaled and not any(isinstance(each, syntax.EdgeAggregate) for each in parts):
                    if not isinstance(parts[-1], syntax.Feature):
                        value = None if finding.value is None else Fraction(finding.value)
                        assert value == reference.values(parts[-1])[finding.node]
                    if finding.holds and not columns and explainer.program.resolution < 0.01:
                        total = float(finding.sides.value if finding.sides else finding.value)
                        if not any(isinstance(each, syntax.Lead | syntax.Difference) for each in parts[:-1]):
                            assert sum(dict(finding.neighbours).values()) == pytest.approx(total, abs=0.05)
                            split += 1
    assert split > 30


def test_an_explanation_does_not_depend_on_those_before_it():
    for first, second in zip(cases(range(8)), cases(range(8)), strict=True):
        forwards = [first.explain(target).to_json() for target in targets(first)]
        backwards = [second.explain(target).to_json() for target in reversed(targets(second))]
        assert forwards == backwards[::-1]
        assert json.loads(forwards[0])["label"] == first.program.outcomes[first.prover.winners[0]]
