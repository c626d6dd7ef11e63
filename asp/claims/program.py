"""A claim as a self-contained program that has no answer set exactly if the claim holds."""

from gdlearn.asp.claims.facts import claim_facts
from gdlearn.asp.control import encoding, new_control, solve
from gdlearn.circuits import Decision, Question, unfold
from gdlearn.errors import LimitError
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.proofs.claim import Claim

ENCODINGS = ("claim.lp", "claim_data.lp", "claim_numbers.lp")
CONFLICTS = 2_000_000


def claim_asp(plan: core.Plan, graph: Graph, claim: Claim) -> str:
    """The program for a claim. Raises LimitError if the rules see too much of the graph."""
    return _program(unfold(plan, graph, claim))


def decide_claim(plan: core.Plan, graph: Graph, claim: Claim, budget: int | None = None) -> Decision:
    """Whether the claim holds, with a counterexample if it does not. `budget` counts conflicts."""
    try:
        question = unfold(plan, graph, claim)
        program = _program(question)
    except LimitError as error:
        return Decision("unknown", reason=str(error))
    budget = question.budget(budget, CONFLICTS)
    control = new_control(conflicts=budget)
    control.add(program)
    control.ground()
    answer = solve(control)
    if answer.atoms is not None:
        kept = [atom.arguments[0] for atom in answer.atoms]
        nodes, edges = ([k.arguments[0].number for k in kept if k.name == kind] for kind in ("node", "edge"))
        return question.counterexample(nodes, edges)
    if answer.finished:
        return Decision("holds")
    return Decision("unknown", reason=f"clingo spent its budget of {budget:,} conflicts")


def _program(question: Question) -> str:
    lines = [
        f"% Claim: {question.statement}",
        "% on every graph between the evidence and the whole graph, with every aggregate recomputed.",
        "% UNSATISFIABLE: the claim holds. An answer set is a counterexample.\n",
        *map(encoding, ENCODINGS),
        *claim_facts(question),
    ]
    return "\n".join(lines) + "\n"
