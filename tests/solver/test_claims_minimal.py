from dataclasses import replace

from claim_cases import case_of, ends, random_case, rule_of, star
from gdlearn.checker import Judge
from gdlearn.solver.claims import minimise_claim


def test_minimal_evidence_holds_and_has_nothing_to_spare():
    with_edges = 0
    for seed in range(20):
        case = random_case(seed)
        graph = case.graph
        claim, finished = minimise_claim(*case.with_evidence(range(graph.n_nodes), range(graph.n_edges)))
        assert finished, seed
        assert replace(case, claim=claim).holds(), seed
        for edge in claim.edges:
            assert not case.with_evidence(claim.nodes, claim.edges - {edge}).holds(), seed
        for node in claim.nodes.difference(*(ends(graph, edge) for edge in claim.edges)):
            assert not case.with_evidence(claim.nodes - {node}, claim.edges).holds(), seed
        with_edges += bool(claim.edges)
    assert with_edges >= 5


def test_a_rival_that_fails_for_a_different_reason_on_each_graph_needs_no_evidence():
    rival = rule_of("agg(x, {f}, sum, [1, ]) agg(x, {f}, count, [, 0])")
    plan, graph, claim = case_of(rival, star({"f": [0, 1, 1]}), edges=[0], rule=1)
    smaller, finished = minimise_claim(plan, graph, claim)
    assert (smaller.nodes, smaller.edges, finished) == ({0}, set(), True)
    assert Judge(plan, graph).verdict(smaller).status == "not established"


def test_a_spent_budget_keeps_the_evidence_and_says_so():
    case = case_of(rule_of("agg(x, {f}, sum, [2, ])"), star({"f": [0, 1, 1, 1, 1]}), edges=range(4))
    assert minimise_claim(*case, budget=1) == (case.claim, False)
    smaller, finished = minimise_claim(*case)
    assert (len(smaller.edges), finished) == (2, True)
    assert minimise_claim(*case) == (smaller, True)
