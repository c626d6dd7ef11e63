"""The best decision list over given terms, by exact.lp. clingo derives what each condition covers."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import clingo

from gdlearn.arrays import Ints
from gdlearn.asp.control import Answer, encoding, integer, new_control, solve
from gdlearn.asp.terms import TermRules
from gdlearn.graph import Graph
from gdlearn.language import core

# Unsatisfiable cores prove optima many times sooner than branch and bound, and give a lower bound
# on the way, but their lists are poor until the very end.
PROVING = "--opt-strategy=usc,k,4,7"
IMPROVING = "--opt-strategy=bb"
CONFLICTS_A_RULE = 5_000


@dataclass(frozen=True)
class Limits:
    max_rules: int
    max_conditions: int
    rule_price: int
    condition_price: int


@dataclass(frozen=True)
class Cut:
    """An interval on a candidate term. Each bound is the term's value at the node in that row."""

    candidate: int
    low_at: int | None
    high_at: int | None


@dataclass(frozen=True)
class BestList:
    """Classes are columns of the costs. No list within the limits costs less than `lower_bound`."""

    rules: tuple[tuple[int, tuple[Cut, ...]], ...]
    default: int
    cost: int
    lower_bound: int
    out_of_time: bool
    problem: str


def best_list(
    graph: Graph,
    terms: Sequence[core.Term],
    candidates: Sequence[int],
    costs: Ints,
    limits: Limits,
    conflicts: int,
    deadline: float | None = None,
) -> BestList:
    """`candidates` are positions in `terms`. A `Rank` among them stands for the order of its raw column."""
    term_rules = TermRules(terms, graph)
    names = [term_rules.numbers[position].name for position in candidates]
    search = _Search(_problem(term_rules, names, costs, limits), costs, deadline)
    # A list grown one rule at a time is there to return if the whole search is cut short.
    for size in range(1, limits.max_rules + 1):
        if not search.improve(size, size, min(conflicts, CONFLICTS_A_RULE)):
            break
    search.prove(limits.max_rules, conflicts)
    improved = True
    while improved and search.lower_bound < search.cost:
        turns = range(1, limits.max_rules + 1)
        improved = (
            sum(search.improve(rule, limits.max_rules, min(conflicts, CONFLICTS_A_RULE)) for rule in turns)
            > 0
        )
    rules, default = _decoded(search.atoms, names)
    out_of_time = search.out_of_time and search.lower_bound < search.cost
    return BestList(
        rules, default, search.cost, search.lower_bound, out_of_time, search.text(limits.max_rules)
    )


class _Search:
    """The best list so far, as the shown atoms of exact.lp, and what is known of the optimum."""

    def __init__(self, problem: str, costs: Ints, deadline: float | None) -> None:
        self._problem, self._deadline = problem, deadline
        totals = costs.sum(axis=0)
        self.atoms: Sequence[clingo.Symbol] = [clingo.Function("default", [integer(int(totals.argmin()))])]
        self.cost = integer(int(totals.min())).number
        self.lower_bound = int(costs.min(axis=1).sum())
        self.out_of_time = False

    def text(self, slots: int) -> str:
        return f"{self._problem}\nslot(1..{slots}).\n"

    def improve(self, rule: int, slots: int, conflicts: int) -> bool:
        """Choose one rule afresh. The others keep their classes, terms and bounds, and may gain more."""
        kept = [atom for atom in self.atoms if atom.name != "default" and atom.arguments[0].number != rule]
        before = self.cost
        self._solve(self.text(slots) + "".join(f":- not {atom}." for atom in kept), IMPROVING, conflicts)
        return self.cost < before

    def prove(self, slots: int, conflicts: int) -> None:
        answer = self._solve(self.text(slots), PROVING, conflicts)
        self.lower_bound = self.cost if answer.finished else max([self.lower_bound, *answer.lower_bound])

    def _solve(self, text: str, strategy: str, conflicts: int) -> Answer:
        self.out_of_time |= self._deadline is not None and time.monotonic() > self._deadline
        if self.out_of_time or self.lower_bound == self.cost:
            return Answer(None, (), finished=False)
        control = new_control([strategy], conflicts)
        control.add(text)
        control.ground()
        answer = solve(control, self._deadline)
        self.out_of_time = answer.out_of_time
        if answer.atoms is not None and answer.cost[0] < self.cost:
            self.atoms, self.cost = answer.atoms, answer.cost[0]
        return answer


def _problem(term_rules: TermRules, names: list[int], costs: Ints, limits: Limits) -> str:
    return "\n".join(
        [
            f"% An exact search, written by gdlearn. Run it with: clingo {PROVING} FILE\n",
            encoding("exact.lp"),
            term_rules.text(),
            "\n% The pseudo-labels and the limits.",
            *(
                " ".join(f"cost({node},{column},{integer(cost)})." for column, cost in enumerate(row))
                for node, row in enumerate(costs.tolist())
            ),
            *(f"candidate({name})." for name in names),
            f"max_conditions({integer(limits.max_conditions)}).",
            f"rule_price({integer(limits.rule_price)}). condition_price({integer(limits.condition_price)}).",
        ]
    )


def _decoded(
    atoms: Sequence[clingo.Symbol], names: list[int]
) -> tuple[tuple[tuple[int, tuple[Cut, ...]], ...], int]:
    def shown(predicate: str) -> list[list[int]]:
        return sorted([each.number for each in atom.arguments] for atom in atoms if atom.name == predicate)

    low, high = ({(rule, term): node for rule, term, node in shown(side)} for side in ("from", "up_to"))
    rules = tuple(
        (
            column,
            tuple(
                Cut(names.index(term), low.get((rule, term)), high.get((rule, term)))
                for owner, term in shown("tests")
                if owner == rule
            ),
        )
        for rule, column in shown("says")
    )
    return rules, shown("default")[0][0]
