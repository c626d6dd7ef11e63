from dataclasses import replace

import pytest

from claim_cases import (
    awkward_text_case,
    case_of,
    exact_cases,
    extreme_cases,
    random_case,
    rule_of,
    star,
    topic_case,
    truth,
)
from gdlearn.errors import InputError, LimitError
from gdlearn.solver.claims import claim_smtlib, decide_claim
from smt_tools import run_cvc5, run_z3

ANSWERS = {"holds": ["unsat"], "false": ["sat"]}
HALF = rule_of("agg(x, {f}, mean, [0.5, ])")


def test_z3_agrees_with_enumeration_and_its_counterexamples_are_real():
    for seed in range(80):
        case = random_case(seed)
        decision = decide_claim(*case)
        assert decision.status == truth(seed), seed
        assert decision.status == "holds" or case.is_counterexample(decision), seed
    assert 20 < sum(truth(seed) == "false" for seed in range(80)) < 60


@pytest.mark.parametrize("run", [run_z3, run_cvc5])
def test_plain_solvers_agree_with_enumeration(run):
    for seed in range(50):
        assert run(claim_smtlib(*random_case(seed))) == ANSWERS[truth(seed)], seed


@pytest.mark.parametrize("run", [run_z3, run_cvc5])
def test_arithmetic_is_exact_at_the_bound(run):
    for tight, beyond in exact_cases():
        assert run(claim_smtlib(*tight)) + run(claim_smtlib(*beyond)) == ["unsat", "sat"]


@pytest.mark.parametrize("run", [run_z3, run_cvc5])
@pytest.mark.parametrize(("shape", "depth"), [("star", 1), ("star", 2), ("tree", 3)])
def test_twenty_optional_edges_finish(run, shape, depth):
    assert run(claim_smtlib(*topic_case(shape, depth))) == ["unsat"]


@pytest.mark.parametrize("seed", range(3))
def test_nested_terms_reach_their_extremes_and_no_further(seed):
    cases = extreme_cases(seed)
    assert len(cases) >= 8
    assert [decide_claim(*case).status for case, _ in cases] == [status for _, status in cases]


def test_the_script_reads_its_own_evidence_and_raw_values():
    script = claim_smtlib(*case_of(HALF, star({"f": [0, 7, 0]}), edges=[0]))
    assert run_z3(script) == ["unsat"]
    assert run_z3(script.replace("(assert edge0)", "")) == ["sat"]
    assert run_z3(script.replace("7.0", "0.0")) == ["sat"]


def test_the_script_leaves_out_what_the_rules_cannot_see():
    script = claim_smtlib(*case_of(HALF, star({"f": [1, 0, 0], "unread": [1, 2, 3]}), target=1))
    assert [line.split()[1] for line in script.splitlines() if " Bool) " in line] == [
        "node0",
        "node1",
        "edge0",
    ]
    assert "unread" not in script


@pytest.mark.parametrize("run", [run_z3, run_cvc5])
def test_names_stay_text(run):
    script = claim_smtlib(*awkward_text_case())
    assert script.isascii()
    assert run(script) == ["sat"]


def test_a_spent_budget_gives_unknown():
    decision = decide_claim(*topic_case("tree", 3), budget=100)
    assert (decision.status, decision.reason) == ("unknown", "Z3 spent its budget of 100 resource units")


def test_a_budget_of_nothing_is_an_error():
    with pytest.raises(InputError, match="budget must be at least 1, not 0"):
        decide_claim(*case_of(HALF, star({"f": [0, 1]})), budget=0)


def test_a_claim_past_the_size_limit_is_refused():
    case = case_of(HALF, star({"f": [1] * 400_000}))
    with pytest.raises(LimitError, match="needs over 300,000 wires"):
        claim_smtlib(*case)
    assert decide_claim(*case).status == "unknown"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"target": 3}, "node at position 3"),
        ({"rule": 2}, "rule at position 2"),
        ({"edges": frozenset({-1})}, "edge at position -1"),
        ({"embedding": (0, 1)}, "binds 2 nodes, but its rule has 1"),
    ],
)
def test_a_claim_about_what_does_not_exist_is_an_error(change, complaint):
    plan, graph, claim = case_of(HALF, star({"f": [0, 1, 0]}))
    with pytest.raises(InputError, match=complaint):
        decide_claim(plan, graph, replace(claim, **change))


def test_an_embedding_away_from_the_target_is_false():
    plan, graph, claim = case_of(HALF, star({"f": [1, 1, 1]}), edges=[0, 1])
    assert decide_claim(plan, graph, claim).status == "holds"
    assert decide_claim(plan, graph, replace(claim, embedding=(1,))).status == "false"
