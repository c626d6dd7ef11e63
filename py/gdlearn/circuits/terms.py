"""The value of a core term at a node, and the truth of a condition, on whichever graph is kept."""

from collections.abc import Sequence
from typing import NamedTuple

from gdlearn.circuits import gates
from gdlearn.circuits.gates import FALSE, ONE, TRUE, Circuit, Kind, Member, Part, whole
from gdlearn.circuits.scopes import Scopes
from gdlearn.language import core


class Value(NamedTuple):
    """`number` means nothing where the flag `defined` fails."""

    defined: int
    number: int


class Terms:
    def __init__(self, circuit: Circuit, scopes: Scopes, terms: Sequence[core.Term]) -> None:
        self._circuit, self._scopes, self._terms = circuit, scopes, terms
        self._values: dict[tuple[int, int], Value] = {}

    def condition(self, condition: core.Condition, node: int) -> int:
        flags = [self._value(condition.term, node).defined]
        if condition.low is not None:
            flags.append(self._at_least(condition.term, node, condition.low))
        if condition.high is not None:
            flags.append(self._circuit.negation(self._at_least(condition.term, node, condition.high + 1)))
        return self._circuit.every(flags)

    def _at_least(self, position: int, node: int, bound: int) -> int:
        circuit, term = self._circuit, self._terms[position]
        if isinstance(term, core.Lead):
            own, *rivals = (self._value(each, node).number for each in (term.operand, *term.rivals))
            return circuit.every(circuit.reaches([whole(own), whole(rival, -1)], bound) for rival in rivals)
        return circuit.reaches([whole(self._value(position, node).number)], bound)

    def _value(self, position: int, node: int) -> Value:
        if (position, node) not in self._values:
            self._values[position, node] = self._unfold(self._terms[position], node)
        return self._values[position, node]

    def _unfold(self, term: core.Term, node: int) -> Value:
        circuit, scopes = self._circuit, self._scopes
        match term:
            case core.Aggregate(fold, operand, scope, gain):
                in_scope = scopes.members(node, scope).items()
                return self._fold(
                    fold, [(flag, self._value(operand, other)) for other, flag in in_scope], gain
                )
            case core.EdgeAggregate(fold, column, scope, gain):
                edges = scopes.edges_at(node, scope.direction)
                values = [
                    (scopes.usable(edge, scope.via), self._leaf(column, "edge", edge)) for edge in edges
                ]
                return self._fold(fold, values, gain)
            case core.Agreement(operand, scope, gain):
                in_scope = scopes.members(node, scope).items()
                share = self._fold("mean", [(f, self._agrees(operand, node, u)) for u, f in in_scope], gain)
                return Value(circuit.every([share.defined, self._value(operand, node).defined]), share.number)
            case core.Scaled(operand, factor):
                value = self._value(operand, node)
                return Value(value.defined, circuit.total([whole(value.number, factor)]))
            case core.Lead(operand, rivals):
                own, *others = (self._value(each, node) for each in (operand, *rivals))
                strongest = self._largest([Member(TRUE, other.number) for other in others])
                defined = circuit.every(side.defined for side in (own, *others))
                return Value(defined, circuit.total([whole(own.number), whole(strongest, -1)]))
        return self._leaf(term, "node", node)

    def _leaf(self, term: core.Leaf, kind: Kind, row: int) -> Value:
        circuit = self._circuit
        match term:
            case core.Constant(value):
                return Value(TRUE, ONE if value == 1 else circuit.total([whole(ONE, value)]))
            case core.Tally():
                return Value(TRUE, circuit.add(gates.Leaf(term, kind, row)))
            case core.Rank():
                # A rank has no number here: `_agrees` compares the raw values instead.
                return Value(circuit.add(gates.Known(term, kind, row)), ONE)
        return Value(circuit.add(gates.Known(term, kind, row)), circuit.add(gates.Leaf(term, kind, row)))

    def _agrees(self, operand: int, node: int, other: int) -> Value:
        """1 or 0 as the other node's value equals the node's own or not."""
        term, own, theirs = self._terms[operand], self._value(operand, node), self._value(operand, other)
        if isinstance(term, core.Rank):
            equal = self._circuit.add(gates.Same(term.column, node, other))
        else:
            equal = self._is_zero([whole(own.number), whole(theirs.number, -1)])
        return Value(theirs.defined, self._circuit.total([Part(equal, 1, ONE)]))

    def _fold(self, fold: core.Fold, values: list[tuple[int, Value]], gain: int) -> Value:
        circuit = self._circuit
        members = [Member(circuit.every([flag, value.defined]), value.number) for flag, value in values]
        members = [member for member in members if member.guard != FALSE]
        members = [Member(guard, self._assuming(guard, number)) for guard, number in members]
        if fold == "sum":
            return Value(TRUE, circuit.total(Part(guard, 1, number) for guard, number in members))
        if fold == "count":
            counted = (
                circuit.every([guard, circuit.negation(self._is_zero([whole(number)]))])
                for guard, number in members
            )
            return Value(TRUE, circuit.total(Part(flag, 1, ONE) for flag in counted))
        if not members:
            return Value(FALSE, ONE)
        defined = circuit.some(member.guard for member in members)
        if fold == "mean":
            return Value(defined, circuit.add(gates.Mean(tuple(members), gain)))
        if fold == "max":
            return Value(defined, self._largest(members))
        negated = [Member(guard, circuit.total([whole(number, -1)])) for guard, number in members]
        return Value(defined, circuit.total([whole(self._largest(negated), -1)]))

    def _assuming(self, flag: int, number: int) -> int:
        """The same number wherever `flag` holds. A node that hangs by one edge counts only with that edge."""
        gate = self._circuit.gates[number]
        if flag == TRUE or not isinstance(gate, gates.Mean):
            return number
        if any(member.guard not in (TRUE, flag) for member in gate.members):
            return number
        members = tuple(Member(TRUE, self._assuming(flag, member.number)) for member in gate.members)
        return self._circuit.add(gates.Mean(members, gate.gain))

    def _largest(self, members: list[Member]) -> int:
        return members[0].number if len(members) == 1 else self._circuit.add(gates.Largest(tuple(members)))

    def _is_zero(self, parts: list[Part]) -> int:
        circuit = self._circuit
        return circuit.every([circuit.reaches(parts, 0), circuit.negation(circuit.reaches(parts, 1))])
