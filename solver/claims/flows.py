"""Nested means and sums as flows of weight: implied constraints that spare a solver most of its search.

A mean hands its weight in equal shares to the members that take part, and a sum hands all of its weight to
each. Up to rounding, the outermost value is then the weighted sum of the innermost ones. That is linear, and
it stays tight while edges are undecided, so the simplex method settles at once what would take a search
through every subgraph. The constraints follow from the exact definitions and remove no counterexample.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from gdlearn.circuits import gates
from gdlearn.circuits.gates import TRUE, Gate, Part
from gdlearn.solver.claims.raw import integer, joined, real

MAX_FLOWS = 200_000
MAX_FLOWS_APART = 300


class Junction(NamedTuple):
    """A mean or a sum. Each outlet is a guard and the junction that it feeds, or None for a raw value."""

    is_mean: bool
    outlets: tuple[tuple[int, int | None], ...]


class Route(NamedTuple):
    """A scale is the factor by which a value enters the root's. An arrival is a junction, its outlet, the raw
    number there and its scale."""

    scales: list[int]
    junctions: tuple[Junction, ...]
    arrivals: list[tuple[int, int, int, int]]


class Flows:
    """Numbers that differ only in their raw values, as the classes under a lead do, share one network."""

    def __init__(self, circuit: Mapping[int, Gate], names: Mapping[int, str]) -> None:
        self.lines: list[str] = []
        self._gates, self._names = circuit, names
        self._networks: dict[tuple[Junction, ...], int] = {}
        self._left = MAX_FLOWS

    def constrain(self, root: int) -> None:
        """Tie a mean or a sum to its flows, unless it holds a maximum or there are too many already."""
        route = self._route(root, MAX_FLOWS_APART, apart=True) or self._route(root, self._left, apart=False)
        if route is None:
            return
        scales, junctions, arrivals = route
        network = self._network(junctions)
        weighted = [
            f"(* (to_real (* {integer(scale)} {self._names[number]})) flow{network}_{place}_{index})"
            for place, index, number, scale in arrivals
        ]
        # Rounding a mean of n members down loses at most (n - 1) / n.
        losses: dict[bool, list[str]] = {True: [], False: []}
        for place, (scale, (is_mean, outlets)) in enumerate(zip(scales, junctions, strict=True)):
            if is_mean:
                loss = scale * Fraction(len(outlets) - 1, len(outlets))
                losses[scale > 0].append(f"(* {real(loss)} weight{network}_{place})")
        least, most = (joined("+", losses[sign], "0.0") for sign in (False, True))
        error = f"(- {joined('+', weighted, '0.0')} (to_real {self._names[root]}))"
        self.lines.append(f"(assert (<= {least} {error} {most}))")

    def _route(self, root: int, limit: int, apart: bool) -> Route | None:
        """`apart` keeps weight apart by the last guard that it passed, which then holds wherever it goes.

        That is tighter, since weight must partly return along the edge that brought it, but it is larger.
        """
        stops = [(root, 1, TRUE)]
        places = {stops[0]: 0}
        junctions, arrivals, size = [], [], 0
        for place, (position, scale, passed) in enumerate(stops):
            gate, outlets = self._gates[position], []
            if not isinstance(gate, gates.Mean | gates.Total) or size > min(limit, self._left):
                return None
            for index, (guard, factor, number) in enumerate(_parts(gate)):
                stop = (number, scale * factor, guard if apart and guard != TRUE else passed)
                if isinstance(self._gates[number], gates.Leaf | gates.One):
                    arrivals.append((place, index, number, scale * factor))
                elif places.setdefault(stop, len(stops)) == len(stops):
                    stops.append(stop)
                outlets.append((TRUE if guard == passed else guard, places.get(stop)))
            size += len(outlets)
            junctions.append(Junction(isinstance(gate, gates.Mean), tuple(outlets)))
        self._left -= size
        return Route([scale for _, scale, _ in stops], tuple(junctions), arrivals)

    def _network(self, junctions: tuple[Junction, ...]) -> int:
        if junctions not in self._networks:
            self._networks[junctions] = len(self._networks)
            self._declare(self._networks[junctions], junctions)
        return self._networks[junctions]

    def _declare(self, network: int, junctions: tuple[Junction, ...]) -> None:
        inflows: dict[int | None, list[str]] = defaultdict(list, {0: ["1.0"]})
        # A mean passes weight only to a mean that has members. Any other may be empty, and then counts as 0.
        may_be_empty: set[int | None] = {0}
        for place, (is_mean, outlets) in enumerate(junctions):
            share = f"share{network}_{place}"
            self.lines.append(f"(declare-const {share} Real)")
            for index, (guard, onward) in enumerate(outlets):
                self._outlet(f"flow{network}_{place}_{index}", share, guard)
                inflows[onward].append(f"flow{network}_{place}_{index}")
                if not is_mean:
                    may_be_empty.add(onward)
        for place, (is_mean, outlets) in enumerate(junctions):
            weight = f"weight{network}_{place}"
            self.lines.append(f"(define-fun {weight} () Real {joined('+', inflows[place], '0.0')})")
            if not is_mean:
                self.lines.append(f"(assert (= share{network}_{place} {weight}))")
                continue
            outflow = joined("+", [f"flow{network}_{place}_{index}" for index in range(len(outlets))], "0.0")
            balance = f"(= {outflow} {weight})"
            if place in may_be_empty:
                balance = (
                    f"(=> {joined('or', [self._names[guard] for guard, _ in outlets], 'false')} {balance})"
                )
            self.lines.append(f"(assert {balance})")

    def _outlet(self, flow: str, share: str, guard: int) -> None:
        if guard == TRUE:
            self.lines.append(f"(define-fun {flow} () Real {share})")
        else:
            self.lines.append(
                f"(declare-const {flow} Real) (assert (<= 0.0 {flow} {share})) "
                f"(assert (ite {self._names[guard]} (>= {flow} {share}) (<= {flow} 0.0)))"
            )


def _parts(gate: gates.Mean | gates.Total) -> tuple[Part, ...]:
    if isinstance(gate, gates.Total):
        return gate.parts
    return tuple(Part(guard, gate.gain, number) for guard, number in gate.members)
