"""Certificates, models and graphs are altered, with hashes to match. No false claim may get through."""

import copy
from collections import Counter
from dataclasses import replace
from itertools import count

import numpy as np

from claim_cases import ends
from gdlearn.checker import audit
from gdlearn.graph import Graph, Table
from gdlearn.language import syntax
from gdlearn.proofs import Prover
from generators import CLASSES, pick
from proof_cases import holds_by_enumeration, random_model

FALSE_CLAIMS = {"certificate": 750, "model": 150, "graph": 120}


def tampered_certificate(rng, program, graph, claim):
    change, protected = pick(rng, ["edge", "node", "rule", "embedding"]), {claim.target}
    if change == "edge":
        spare = claim.edges - protected if program.target_kind == "edge" else claim.edges
        return program, graph, replace(claim, edges=claim.edges - {pick(rng, sorted(spare) or [None])})
    if change == "node" and program.target_kind != "edge":
        gone = pick(rng, sorted(claim.nodes - protected) or [None])
        edges = frozenset(edge for edge in claim.edges if gone not in ends(graph, edge))
        return program, graph, replace(claim, nodes=claim.nodes - {gone}, edges=edges)
    rule = int(rng.integers(len(program.outcomes))) if change == "rule" else claim.rule
    size = len(program.rules[rule].nodes) if rule < len(program.rules) else 0
    embedding = tuple(rng.integers(graph.n_nodes, size=size).tolist())
    if change == "rule" and size == 1 and program.target_kind == "node":
        embedding = (claim.target,)
    return program, graph, replace(claim, rule=rule, embedding=embedding, nodes=claim.nodes.union(embedding))


def tampered_model(rng, program, graph, claim):
    rules = list(program.rules)
    last = min(claim.rule, len(rules) - 1)
    position = pick(rng, [last, int(rng.integers(last + 1))])
    rule = rules[position]
    if not rule.conditions or rng.random() < 0.2:
        rules[position] = replace(rule, label=pick(rng, CLASSES))
    else:
        first, *rest = (rule.conditions[at] for at in rng.permutation(len(rule.conditions)))
        low, high = first.interval.low, first.interval.high
        moved = [syntax.Interval(None, low) if high is None else syntax.Interval(high, None)]
        moved.append(syntax.Interval(*(None if end is None else end + 1 for end in (low, high))))
        rules[position] = replace(rule, conditions=(replace(first, interval=pick(rng, moved)), *rest))
    return replace(program, rules=tuple(rules)), graph, claim


def tampered_graph(rng, program, graph, claim):
    if rng.random() < 0.6:
        altered, table = copy.copy(graph), graph.features
        shuffled = np.column_stack([rng.permutation(table.column(name)) for name in table.names])
        altered.features = Table(shuffled, table.names, table.categories)
        altered.label_codes = rng.permutation(graph.label_codes)
        return program, altered, claim
    source = pick(rng, sorted(claim.nodes) or [0])
    part = np.zeros(graph.n_nodes) if graph.graph_index is None else graph.graph_index
    added = (source, int(pick(rng, np.flatnonzero(part == part[source]))))[:: pick(rng, [1, -1])]
    altered = Graph.from_edges(
        [*(ends(graph, edge) for edge in range(graph.n_edges)), added],
        graph.n_nodes,
        graph.features,
        graph.label_codes,
        directed=graph.directed,
        edge_features=graph.edge_features.take(np.array([*range(graph.n_edges), 0])),
        class_names=CLASSES,
        graph_index=graph.graph_index,
    )
    return program, altered, claim


def test_over_a_thousand_false_claims_with_fresh_hashes_are_all_rejected():
    tamperings = {"certificate": tampered_certificate, "model": tampered_model, "graph": tampered_graph}
    rejected, statuses = Counter(), Counter()
    for seed in count(2000):
        wanted = [kind for kind, number in FALSE_CLAIMS.items() if rejected[kind] < number]
        if not wanted:
            break
        (program, graph), rng = random_model(seed, 4, 4), np.random.default_rng(seed)
        prover, tried = Prover(program, graph), set()
        claims = [claim for claim in map(prover.claim, range(len(prover.winners))) if claim.edges]
        for claim in claims:
            for kind in wanted + ["certificate"] * 3 * ("certificate" in wanted):
                model, changed, lie = tamperings[kind](rng, program, graph, claim)
                key = (model, changed, lie)
                if key in tried or key == (program, graph, claim):
                    continue
                tried.add(key)
                forger = prover if kind == "certificate" else Prover(model, changed)
                if holds_by_enumeration(forger.plan, changed, lie):
                    continue
                report = audit(model, changed, [forger.certificate(lie).to_json()], [lie.target])
                assert [failure.target for failure in report.failures] == [lie.target], (seed, kind)
                rejected[kind] += 1
                statuses[report.failures[0].status] += 1
    assert rejected.total() >= 1020
    # Each got as far as the claim itself: none was turned away for its form or its hashes.
    assert statuses.keys() <= {"false", "not established"}
    assert statuses["false"] > 950
