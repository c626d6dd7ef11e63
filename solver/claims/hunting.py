"""A quick, incomplete search for a graph that breaks a claim, which spares Z3 most of its satisfiable cases.

It evaluates the circuit on one graph, sees which way each edge pushes the comparison that is nearest to
breaking the claim, and keeps the edges that push that way. Only a graph that does break the claim comes back.
"""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from gdlearn.circuits import Question, gates
from gdlearn.circuits.gates import Kept, Kind
from gdlearn.language import core
from gdlearn.matcher import Evaluator
from gdlearn.matcher.columns import column_values
from gdlearn.matcher.values import Values

AIMS = 3
ROUNDS = 4
MAX_GATE_VISITS = 1_000_000


class Aim(NamedTuple):
    """Comparisons that must turn over together, and how far they are from it in all."""

    distance: int
    comparisons: tuple[int, ...]


class Hunter:
    def __init__(self, question: Question) -> None:
        self._question, self._gates = question, question.gates
        self._visits = 0
        self._column = cache(self._read)
        self._raw = {
            position: self._raw_value(gate)
            for position, gate in self._gates.items()
            if isinstance(gate, gates.Leaf | gates.Known | gates.Same)
        }
        self._rest = [(position, gate) for position, gate in self._gates.items() if position not in self._raw]

    def breaks(self, evidence: Collection[Kept], without: Kept) -> bool:
        """Whether it finds a counterexample that holds the evidence and lacks one element."""
        if self._visits > MAX_GATE_VISITS:
            return False
        question = self._question
        optional = {
            edge
            for edge in question.edges
            if without != Kept("edge", edge)
            and (without.kind == "edge" or without.row not in question.ends(edge))
        }
        fixed = {kept.row for kept in evidence if kept.kind == "edge"}
        gone = without.row if without.kind == "node" else None
        for edges in (fixed, optional):
            start = self._evaluate(edges, gone)
            if not start[question.upheld]:
                return True
        # The pull is only a guide, so numbers too large for doubles just leave the work to Z3.
        with suppress(OverflowError):
            for aim in self._aims(start):
                values, edges = start, optional
                for _ in range(ROUNDS):
                    pull = self._pull(values, aim.comparisons)
                    better = fixed | {e for e in optional if pull[e] > 0 or (pull[e] == 0 and e in edges)}
                    if better == edges:
                        break
                    values, edges = self._evaluate(better, gone), better
                    if not values[question.upheld]:
                        return True
        return False

    def _aims(self, values: dict[int, int]) -> list[Aim]:
        """The cheapest few ways to break the claim, from the cheapest ways to turn each flag over."""
        aims: dict[int, list[Aim]] = defaultdict(list)
        for position, gate in self._rest:
            match gate:
                case gates.Not(flag):
                    aims[position] = aims[flag]
                case gates.NonNegative(parts):
                    aims[position] = [Aim(abs(_total(values, parts)), (position,))]
                case gates.Every(flags) | gates.Some(flags):
                    ways = [aims[flag] for flag in flags if values[flag] == values[position]]
                    if values[position] == isinstance(gate, gates.Every):
                        aims[position] = sorted({aim for way in ways for aim in way})[:AIMS]
                    elif ways and all(ways):
                        together = tuple(sorted({flag for way in ways for flag in way[0].comparisons}))
                        aims[position] = [Aim(sum(way[0].distance for way in ways), together)]
        return aims[self._question.upheld]

    def _pull(self, values: dict[int, int], aim: tuple[int, ...]) -> dict[int, float]:
        """For each edge, about how much keeping it helps the aim."""
        wanted: dict[int, float] = defaultdict(float, {flag: -1 if values[flag] else 1 for flag in aim})
        pull: dict[int, float] = defaultdict(float)
        for position, gate in reversed(self._rest):
            if not (weight := wanted.get(position)):
                continue
            match gate:
                case Kept("edge", row):
                    pull[row] = weight
                case gates.Every(flags) | gates.Some(flags):
                    for flag in flags:
                        wanted[flag] += weight
                case gates.NonNegative(parts) | gates.Total(parts):
                    for guard, factor, number in parts:
                        wanted[guard] += weight * factor * values[number]
                        wanted[number] += weight * factor * values[guard]
                case gates.Mean(members, gain):
                    share = weight / max(1, sum(values[guard] for guard, _ in members))
                    for guard, number in members:
                        wanted[guard] += share * (gain * values[number] - values[position])
                        wanted[number] += share * gain * values[guard]
        return pull

    def _evaluate(self, edges: Collection[int], gone: int | None) -> dict[int, int]:
        self._visits += len(self._rest)
        values = dict(self._raw)
        for position, gate in self._rest:
            match gate:
                case gates.Mean(members, gain):
                    present = [values[number] for guard, number in members if values[guard]]
                    values[position] = gain * sum(present) // max(1, len(present))
                case Kept(kind, row):
                    values[position] = row in edges if kind == "edge" else row != gone
                case gates.Every(flags):
                    values[position] = all(values[flag] for flag in flags)
                case gates.Some(flags):
                    values[position] = any(values[flag] for flag in flags)
                case gates.Not(flag):
                    values[position] = not values[flag]
                case gates.NonNegative(parts):
                    values[position] = _total(values, parts) >= 0
                case gates.Total(parts):
                    values[position] = _total(values, parts)
                case gates.Largest(members):
                    values[position] = max((values[n] for guard, n in members if values[guard]), default=0)
                case gates.One():
                    values[position] = 1
        return values

    def _raw_value(self, gate: gates.Leaf | gates.Known | gates.Same) -> int:
        if isinstance(gate, gates.Same):
            ranks = self._column(core.Rank(gate.column), "node").numbers
            return int(ranks[gate.first] == ranks[gate.second])
        column = self._column(gate.term, gate.kind)
        return int(column.numbers[gate.row] if isinstance(gate, gates.Leaf) else column.mask[gate.row])

    def _read(self, term: core.Leaf, kind: Kind) -> Values:
        if isinstance(term, core.Given):
            return Evaluator(self._question.graph, [term]).values(0)
        return column_values(term, self._question.table(kind))


def _total(values: dict[int, int], parts: tuple[gates.Part, ...]) -> int:
    return sum(factor * values[number] for guard, factor, number in parts if values[guard])
