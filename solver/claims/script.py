"""A claim as a self-contained SMT-LIB script that is unsatisfiable exactly if the claim holds."""

from collections import defaultdict
from collections.abc import Iterable

from gdlearn.circuits import Question, gates, unfold
from gdlearn.circuits.gates import FALSE, ONE, TRUE, Kept, Member, Part
from gdlearn.graph import Graph
from gdlearn.language import core
from gdlearn.proofs.claim import Claim
from gdlearn.solver.claims.flows import Flows
from gdlearn.solver.claims.raw import RawData, integer, joined


def claim_smtlib(plan: core.Plan, graph: Graph, claim: Claim) -> str:
    """The script for a claim. Raises LimitError if the rules see too much of the graph."""
    question = unfold(plan, graph, claim)
    lines = [
        f"; Claim: {question.statement}",
        "; on every graph between the evidence and the whole graph, with every aggregate recomputed.",
        "; unsat: the claim holds. sat: the nodes and edges that are true form a counterexample.",
        "(set-logic QF_LIRA)",
        *violation(question),
        "\n; The evidence.",
        *(f"(assert {kept_name(kept)})" for kept in question.evidence()),
        "\n(check-sat)\n",
    ]
    return "\n".join(lines)


def violation(question: Question) -> list[str]:
    """Commands that are satisfied by the subgraphs that break the claim, whatever the evidence."""
    lines = ["\n; Each node and edge that the rules can see, by row, is kept or not. An edge needs its ends."]
    ids = question.graph.node_ids
    lines += [f"(declare-const node{node} Bool) ; {str(ids[node])!a}" for node in question.nodes]
    for edge in question.edges:
        source, target = question.ends(edge)
        lines.append(
            f"(declare-const edge{edge} Bool) (assert (=> edge{edge} (and node{source} node{target})))"
        )
    raw = RawData(question)
    writer = _Writer(raw)
    for position, gate in question.gates.items():
        writer.write(position, gate)
    flows = Flows(question.gates, writer.names)
    comparisons = (gate for gate in question.gates.values() if isinstance(gate, gates.NonNegative))
    for number in sorted({part.number for gate in comparisons for part in gate.parts}):
        flows.constrain(number)
    return [
        *lines,
        "\n; Raw values by row, and the terms that read them.",
        *raw.lines,
        "\n; Scopes, aggregates, conditions and matches on the graph that is kept.",
        *writer.lines,
        "\n; Implied by the above, and here only for speed: means and sums as flows of weight.",
        *flows.lines,
        "\n; The rule fails, or a higher rule of another class matches.",
        f"(assert (not {writer.names[question.upheld]}))",
    ]


def kept_name(kept: Kept) -> str:
    return f"{kept.kind}{kept.row}"


class _Writer:
    def __init__(self, raw: RawData) -> None:
        self.lines: list[str] = []
        self.names = {TRUE: "true", FALSE: "false", ONE: "1"}
        self._raw = raw

    def write(self, position: int, gate: gates.Gate) -> None:
        if position in self.names:
            return
        match gate:
            case Kept():
                self.names[position] = kept_name(gate)
            case gates.Leaf():
                self._define(position, "value", "Int", self._raw.expression(gate))
            case gates.Known() | gates.Same():
                self._define(position, "flag", "Bool", self._raw.expression(gate))
            case gates.Every(flags):
                self._define(position, "flag", "Bool", joined("and", [self.names[f] for f in flags], "true"))
            case gates.Some(flags):
                self._define(position, "flag", "Bool", joined("or", [self.names[f] for f in flags], "false"))
            case gates.Not(flag):
                self.names[position] = f"(not {self.names[flag]})"
            case gates.NonNegative(parts):
                self._define(position, "flag", "Bool", f"(>= {self._sum(parts)} 0)")
            case gates.Total(parts):
                self._define(position, "total", "Int", self._sum(parts))
            case gates.Mean(members, gain):
                self._mean(position, members, gain)
            case gates.Largest(members):
                self._largest(position, members)

    def _define(self, position: int, noun: str, sort: str, expression: str) -> None:
        self.names[position] = f"{noun}{position}"
        self.lines.append(f"(define-fun {noun}{position} () {sort} {expression})")

    def _declare(self, position: int, noun: str) -> str:
        self.names[position] = f"{noun}{position}"
        self.lines.append(f"(declare-const {noun}{position} Int)")
        return self.names[position]

    def _sum(self, parts: Iterable[Part]) -> str:
        guarded = defaultdict(list)
        for guard, factor, number in parts:
            name = self.names[number]
            product = integer(factor) if number == ONE else f"(* {integer(factor)} {name})"
            guarded[guard].append(name if factor == 1 else product)
        sums = {guard: joined("+", products, "0") for guard, products in guarded.items()}
        return joined("+", [s if g == TRUE else f"(ite {self.names[g]} {s} 0)" for g, s in sums.items()], "0")

    def _mean(self, position: int, members: tuple[Member, ...], gain: int) -> None:
        mean, total, count = self._declare(position, "mean"), f"sum{position}", f"count{position}"
        self.lines += [
            f"(define-fun {total} () Int {self._sum(Part(g, gain, number) for g, number in members)})",
            f"(define-fun {count} () Int {self._sum(Part(g, 1, ONE) for g, _ in members)})",
        ]
        self.lines += [
            f"(assert (=> (= {count} {size}) (<= 0 (- {total} (* {size} {mean})) {size - 1})))"
            for size in range(1, len(members) + 1)
        ]

    def _largest(self, position: int, members: tuple[Member, ...]) -> None:
        largest = self._declare(position, "largest")
        named = [(self.names[guard], self.names[number]) for guard, number in members]
        self.lines += [f"(assert (=> {guard} (>= {largest} {number})))" for guard, number in named]
        anyone = joined("or", [guard for guard, _ in named], "false")
        attained = joined(
            "or", [f"(and {guard} (<= {largest} {number}))" for guard, number in named], "false"
        )
        self.lines.append(f"(assert (=> {anyone} {attained}))")
