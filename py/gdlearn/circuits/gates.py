"""The gates of a circuit. Each is a flag or an integer of any size, and names its inputs by position."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from gdlearn.errors import LimitError
from gdlearn.language import core

MAX_WIRES = 300_000

Kind: TypeAlias = Literal["node", "edge"]


class Part(NamedTuple):
    """`factor * number` where the flag `guard` holds, and 0 elsewhere."""

    guard: int
    factor: int
    number: int


class Member(NamedTuple):
    """A number that takes part in an aggregate where the flag `guard` holds."""

    guard: int
    number: int


@dataclass(frozen=True, slots=True)
class Kept:
    """The node or edge is in the graph. These are the only free inputs."""

    kind: Kind
    row: int


@dataclass(frozen=True, slots=True)
class Known:
    """The raw value or given label that `term` reads is not missing."""

    term: core.Reading | core.Rank | core.Given
    kind: Kind
    row: int


@dataclass(frozen=True, slots=True)
class Same:
    """Two nodes have the same raw value in a column."""

    column: str
    first: int
    second: int


@dataclass(frozen=True, slots=True)
class Every:
    flags: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Some:
    flags: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Not:
    flag: int


@dataclass(frozen=True, slots=True)
class NonNegative:
    """The parts add up to 0 or more."""

    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class One:
    """The number 1. Every constant is a factor on it."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """A term that reads only the raw values of one row. Each export spells out how."""

    term: core.Tally | core.Reading | core.Given
    kind: Kind
    row: int


@dataclass(frozen=True, slots=True)
class Total:
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Mean:
    """floor(gain * sum / count) of the members that take part; any number if none does."""

    members: tuple[Member, ...]
    gain: int


@dataclass(frozen=True, slots=True)
class Largest:
    """The largest of the members that take part; any number if none does."""

    members: tuple[Member, ...]


Flag: TypeAlias = Kept | Known | Same | Every | Some | Not | NonNegative
Number: TypeAlias = One | Leaf | Total | Mean | Largest
Gate: TypeAlias = Flag | Number

TRUE, FALSE, ONE = range(3)


class Circuit:
    """Distinct gates, each after its inputs."""

    def __init__(self) -> None:
        self.gates: list[Gate] = [Every(()), Some(()), One()]
        self._positions = {gate: position for position, gate in enumerate(self.gates)}
        self._wires = 0

    def add(self, gate: Gate) -> int:
        position = self._positions.setdefault(gate, len(self.gates))
        if position == len(self.gates):
            self.gates.append(gate)
            self.spend(1 + len(inputs(gate)))
        return position

    def spend(self, wires: int) -> None:
        self._wires += wires
        if self._wires > MAX_WIRES:
            raise LimitError(f"the claim is too large for a solver: it needs over {MAX_WIRES:,} wires")

    def every(self, flags: Iterable[int]) -> int:
        return self._join(Every, flags, TRUE, FALSE)

    def some(self, flags: Iterable[int]) -> int:
        return self._join(Some, flags, FALSE, TRUE)

    def negation(self, flag: int) -> int:
        return {TRUE: FALSE, FALSE: TRUE}[flag] if flag in (TRUE, FALSE) else self.add(Not(flag))

    def reaches(self, parts: Iterable[Part], bound: int) -> int:
        """The flag that the parts add up to `bound` or more."""
        return self.add(NonNegative(_effective([*parts, Part(TRUE, -bound, ONE)])))

    def total(self, parts: Iterable[Part]) -> int:
        return self.add(Total(_effective(parts)))

    def cone(self, output: int) -> list[int]:
        """In order, the positions of the gates on which `output` depends, and the three constants."""
        needed = {TRUE, FALSE, ONE, output}
        for position in range(output, ONE, -1):
            if position in needed:
                needed.update(inputs(self.gates[position]))
        return sorted(needed)

    def _join(self, kind: type[Every | Some], flags: Iterable[int], neutral: int, decisive: int) -> int:
        distinct = set(flags) - {neutral}
        if decisive in distinct:
            return decisive
        return distinct.pop() if len(distinct) == 1 else self.add(kind(tuple(sorted(distinct))))


def inputs(gate: Gate) -> tuple[int, ...]:
    match gate:
        case Every(flags) | Some(flags):
            return flags
        case Not(flag):
            return (flag,)
        case NonNegative(parts) | Total(parts):
            return tuple(wire for part in parts for wire in (part.guard, part.number))
        case Mean(members) | Largest(members):
            return tuple(wire for member in members for wire in member)
    return ()


def whole(number: int, factor: int = 1) -> Part:
    return Part(TRUE, factor, number)


def _effective(parts: Iterable[Part]) -> tuple[Part, ...]:
    return tuple(part for part in parts if part.factor and part.guard != FALSE)
