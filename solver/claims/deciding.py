"""Z3's verdict on a claim, and evidence from which nothing more can be taken."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import z3

from gdlearn.circuits import Decision, Question, unfold
from gdlearn.circuits.gates import Kept
from gdlearn.errors import LimitError
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.proofs.claim import Claim
from gdlearn.solver.checking import check
from gdlearn.solver.claims.hunting import Hunter
from gdlearn.solver.claims.script import kept_name, violation

# In Z3's resource units, which unlike seconds give the same answer on every run.
DECIDING_BUDGET = 2_000_000_000
MINIMISING_BUDGET = 60_000_000


def decide_claim(plan: core.Plan, graph: Graph, claim: Claim, budget: int | None = None) -> Decision:
    """Whether the claim holds, with a counterexample if it does not."""
    try:
        question = unfold(plan, graph, claim)
    except LimitError as error:
        return Decision("unknown", reason=str(error))
    budget = question.budget(budget, DECIDING_BUDGET)
    search = _Search(question, question.evidence(), budget)
    answer = search.ask([])
    if answer == z3.unknown:
        return Decision("unknown", reason=f"Z3 spent its budget of {budget:,} resource units")
    return Decision("holds") if answer == z3.unsat else search.counterexample()


def minimise_claim(
    plan: core.Plan, graph: Graph, claim: Claim, budget: int = MINIMISING_BUDGET
) -> tuple[Claim, bool]:
    """Shrink the evidence of a claim that holds. A smaller result is one that `decide_claim` confirms.

    The flag says that the budget sufficed: the claim is false without any one edge or node of its evidence.
    """
    anchors = {*claim.embedding, *([claim.target] if plan.target_kind == "node" else [])}
    if not claim.edges and claim.nodes <= anchors:
        return claim, True
    try:
        question = unfold(plan, graph, claim)
    except LimitError:
        return claim, False
    budget = question.budget(budget, MINIMISING_BUDGET)
    search = _Search(question, [Kept("node", node) for node in question.nodes if node in anchors], budget)
    hunter = Hunter(question)
    # Edges go first, since a node cannot leave while one of its edges stays.
    waiting = [kept for kept in question.evidence() if kept.kind == "edge" or kept.row not in anchors]
    needed: list[Kept] = []
    finished = True
    while waiting and finished:
        kept = waiting.pop()
        pinned = kept.kind == "node" and any(
            kept.row in question.ends(k.row) for k in needed if k.kind == "edge"
        )
        if pinned or hunter.breaks([*needed, *waiting], without=kept):
            needed.append(kept)
        elif (answer := search.ask([*needed, *waiting], without=kept)) != z3.unsat:
            needed.append(kept)
            finished = answer == z3.sat
    needed += waiting
    edges = frozenset(kept.row for kept in needed if kept.kind == "edge")
    nodes = anchors.union((kept.row for kept in needed if kept.kind == "node"), *map(question.ends, edges))
    smaller = replace(claim, nodes=frozenset(nodes), edges=edges)
    # So far Z3 has seen only graphs that the first claim leaves out. To verify, it must prove the whole.
    if smaller != claim and decide_claim(plan, graph, smaller, 2 * budget).status != "holds":
        return claim, False
    return smaller, finished


class _Search:
    """Looks for subgraphs that break the claim. All its searches share one budget."""

    def __init__(self, question: Question, fixed: Iterable[Kept], budget: int) -> None:
        self._question, self._fixed, self._budget = question, fixed, budget

    @cached_property
    def _solver(self) -> Any:
        # A context of its own keeps the search, and so the answer, independent of earlier ones.
        solver = z3.Solver(ctx=z3.Context())
        commands = [*violation(self._question), *(f"(assert {kept_name(kept)})" for kept in self._fixed)]
        solver.from_string("\n".join(commands))
        return solver

    def ask(self, assumed: list[Kept], without: Kept | None = None) -> Any:
        left = self._budget - self._spent()
        if left <= 0:
            return z3.unknown
        self._solver.set("rlimit", min(left, 2**32 - 1))
        # A claim that holds with an element can fail only on graphs that lack it.
        absent = [] if without is None else [z3.Not(self._flag(without))]
        return check(self._solver, *map(self._flag, assumed), *absent)

    def counterexample(self) -> Decision:
        model = self._solver.model()
        return self._question.counterexample(
            [row for row in self._question.nodes if z3.is_true(model[self._flag(Kept("node", row))])],
            [row for row in self._question.edges if z3.is_true(model[self._flag(Kept("edge", row))])],
        )

    def _flag(self, kept: Kept) -> Any:
        return z3.Bool(kept_name(kept), self._solver.ctx)

    def _spent(self) -> int:
        return int(dict(iter(self._solver.statistics())).get("rlimit count", 0))
