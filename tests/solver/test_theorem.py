from importlib.resources import files

import pytest

from gdlearn.asp import claims as asp_claims
from gdlearn.graph import Graph
from gdlearn.language import lower, parse
from gdlearn.matcher import winning_rules
from gdlearn.proofs import Claim, Prover
from gdlearn.solver.claims import decide_claim
from smt_tools import run_cvc5, run_z3

LEMMAS = {
    "theorem": ["winning pattern", "higher pattern", "every embedding", "decision list", "theorem"],
    "theorem_scopes": ["one step", "k steps", "edge aggregate", "parent", "undefined"],
    "theorem_folds": ["sum", "count", "max", "min", "agreement"],
    "theorem_mean": [
        *("mean stops once", "mean pivot", "mean worst case", "mean", "mean rounding", "mean negated"),
    ],
    "theorem_leads": [
        *("scaled", "difference", "paired members", "paired rounding", "lead", "lead negated"),
        *("always", "never", "never by one rival"),
    ],
}
SOLVERS = {"z3": run_z3, "cvc5": lambda script: run_cvc5(script, "incremental", "finite-model-find")}


def script_of(name):
    return files("gdlearn").joinpath("encodings", f"{name}.smt2").read_text(encoding="utf-8")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", LEMMAS)
def test_each_lemma_is_proved_and_its_twin_is_not(name, solver):
    output = SOLVERS[solver](script_of(name))
    answers = [(title.split(",")[0], answer) for title, answer in zip(output[::2], output[1::2], strict=True)]
    assert answers == [
        answer
        for lemma in LEMMAS[name]
        for answer in [(f"twin of {lemma}", "sat"), (f"lemma {lemma}", "unsat")]
    ]


@pytest.mark.parametrize("name", LEMMAS)
def test_no_lemma_is_proved_by_premises_that_contradict_each_other(name):
    output = run_z3(script_of(name).replace("(assert (not goal))", ""))
    assert output[1::2] == ["sat"] * 2 * len(LEMMAS[name])


def test_the_original_theorem_fails_for_a_mean():
    graph = Graph.from_edges([(0, 1), (0, 2)], 3, {"score": [0, 1, 0]}, node_ids="vab")
    program = parse("""
        gdl 1
        rule red 0.9   node x  agg(x, score, mean, [0.75, ])  target node x
        rule blue 0.8  node x  node y <score: [1, 1]>  edge (x, y)  target node x
        default green
    """)
    plan = lower(program)
    assert program.outcomes[winning_rules(plan, graph)[0]] == "blue"
    assert program.outcomes[winning_rules(plan, graph.subgraph([0, 1]))[0]] == "red"

    match_alone = Claim(0, 1, (0, 1), frozenset({0, 1}), frozenset({0}))
    for decide in (decide_claim, asp_claims.decide_claim):
        decision = decide(plan, graph, match_alone)
        assert (decision.status, decision.edges) == ("false", {0})
    proved = Prover(program, graph).claim(0)
    assert proved.edges == {0, 1}
    assert decide_claim(plan, graph, proved).status == "holds"
