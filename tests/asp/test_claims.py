import subprocess
import sys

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
from gdlearn.asp.claims import claim_asp, decide_claim
from gdlearn.errors import LimitError

HALF = rule_of("agg(x, {f}, mean, [0.5, ])")


def run_clingo(program):
    command = [sys.executable, "-m", "clingo", "--verbose=0", "--quiet"]
    done = subprocess.run(command, input=program, capture_output=True, text=True, timeout=300, check=False)
    return (done.stdout + done.stderr).strip()


def test_clingo_agrees_with_enumeration_and_its_counterexamples_are_real(capfd):
    for seed in range(80):
        case = random_case(seed)
        decision = decide_claim(*case)
        assert decision.status == truth(seed), seed
        assert decision.status == "holds" or case.is_counterexample(decision), seed
    assert capfd.readouterr().err == ""


def test_plain_clingo_agrees_with_enumeration():
    for seed in range(8):
        expected = {"holds": "UNSATISFIABLE", "false": "SATISFIABLE"}[truth(seed)]
        assert run_clingo(claim_asp(*random_case(seed))) == expected, seed


def test_arithmetic_is_exact_at_the_bound_and_past_32_bits():
    for tight, beyond in exact_cases():
        assert decide_claim(*tight).status == "holds"
        assert beyond.is_counterexample(decide_claim(*beyond))


@pytest.mark.parametrize(("shape", "depth"), [("star", 1), ("star", 2), ("tree", 3)])
def test_twenty_optional_edges_finish(shape, depth):
    assert decide_claim(*topic_case(shape, depth)).status == "holds"


@pytest.mark.parametrize("seed", range(3))
def test_nested_terms_reach_their_extremes_and_no_further(seed):
    cases = extreme_cases(seed)
    assert len(cases) >= 8
    assert [decide_claim(*case).status for case, _ in cases] == [status for _, status in cases]


def test_the_program_reads_its_own_evidence_and_raw_values():
    program = claim_asp(*case_of(HALF, star({"f": [0, 7, 0]}), edges=[0]))
    assert run_clingo(program) == "UNSATISFIABLE"
    assert run_clingo(program.replace("evidence(edge(0)).", "")) == "SATISFIABLE"
    assert run_clingo(program.replace('value(node(1),"f"', '% value(node(1),"f"')) == "SATISFIABLE"


def test_names_stay_text():
    case = awkward_text_case()
    assert claim_asp(*case).isascii()
    assert 1 in decide_claim(*case).edges


def test_a_spent_budget_gives_unknown():
    decision = decide_claim(*topic_case("tree", 3), budget=5)
    assert (decision.status, decision.reason) == ("unknown", "clingo spent its budget of 5 conflicts")


def test_a_claim_past_the_size_limit_is_refused():
    case = case_of(rule_of("agg(x, mean({f}), mean, [0.5, ])"), star({"f": [1] * 2500}), target=1)
    with pytest.raises(LimitError, match="needs over 4,000,000 weights"):
        claim_asp(*case)
    assert decide_claim(*case).status == "unknown"
