"""A circuit as the facts of `claim.lp` and `claim_numbers.lp`."""

from collections.abc import Iterable
from itertools import count

from gdlearn.asp.claims.raw import RawData
from gdlearn.asp.claims.sums import Addend, Form, Sums, constant, span, times
from gdlearn.circuits import Question, gates
from gdlearn.circuits.gates import ONE, TRUE, Member, Part


def claim_facts(question: Question) -> list[str]:
    facts = ["\n% The evidence."]
    facts += [f"evidence({kept.kind}({kept.row}))." for kept in question.evidence()]
    facts.append("\n% The nodes and edges that the rules can see, by row.")
    facts += [f"node({node}). % {str(question.graph.node_ids[node])!a}" for node in question.nodes]
    facts += ["edge({},{},{}).".format(edge, *question.ends(edge)) for edge in question.edges]
    facts.append("\n% Raw values.")
    writer = _Writer(question, facts)
    facts.append("\n% Scopes, aggregates, conditions and matches on the graph that is kept.")
    for position, gate in question.gates.items():
        writer.write(position, gate)
    facts.append(f"claim({question.upheld}).")
    return facts


class _Writer:
    """A flag is named by its position. A number is a form whose guards are all TRUE."""

    def __init__(self, question: Question, facts: list[str]) -> None:
        self._facts = facts
        self._sums = Sums(facts)
        self._raw = RawData(question, facts, self._sums)
        self._numbers: dict[int, Form] = {ONE: constant(1)}
        self._new_flags = count(max(question.gates) + 1)

    def write(self, position: int, gate: gates.Gate) -> None:
        match gate:
            case gates.Kept(kind, row):
                self._facts.append(f"presence({position},{kind}({row})).")
            case gates.Known() | gates.Same():
                self._raw.flag(position, gate)
            case gates.Every(flags):
                self._join("every", position, flags)
            case gates.Some(flags):
                self._join("some", position, flags)
            case gates.Not(flag):
                self._facts.append(f"negation({position},{flag}).")
            case gates.NonNegative(parts):
                self._facts.append(f"comparison({position},{self._sums.sum(self._form(parts))}).")
            case gates.Leaf():
                self._numbers[position] = self._raw.number(position, gate)
            case gates.Total(parts):
                self._numbers[position] = self._total(parts)
            case gates.Mean(members, gain):
                self._numbers[position] = self._mean(position, members, gain)
            case gates.Largest(members):
                self._numbers[position] = self._largest(members)

    def _join(self, kind: str, flag: int, inputs: Iterable[int]) -> int:
        self._facts.append(f"{kind}({flag})." + "".join(f" input({flag},{each})." for each in inputs))
        return flag

    def _form(self, parts: Iterable[Part]) -> Form:
        return [
            Addend(guard, factor * own, digits)
            for guard, factor, number in parts
            for _, own, digits in self._numbers[number]
        ]

    def _total(self, parts: Iterable[Part]) -> Form:
        form = self._form(parts)
        if all(addend.guard == TRUE for addend in form):
            return form
        return self._sums.quotient("total", form, 1, *span(form))

    def _range(self, members: tuple[Member, ...]) -> tuple[int, int]:
        lows, highs = zip(*(span(self._numbers[member.number]) for member in members), strict=True)
        return min(lows), max(highs)

    def _mean(self, position: int, members: tuple[Member, ...], gain: int) -> Form:
        self._sums.spend(len(members) ** 2)
        self._facts.append(
            " ".join(f"member({position},{i},{each.guard})." for i, each in enumerate(members))
        )
        total = times(gain, self._total(Part(guard, 1, number) for guard, number in members))
        low, high = self._range(members)
        mean = self._sums.unknown("mean", gain * low, gain * high)
        for size in range(1, len(members) + 1):
            self._facts.extend(
                f"required({s},{position},{size})." for s in self._sums.division(total, size, mean)
            )
        return mean

    def _largest(self, members: tuple[Member, ...]) -> Form:
        largest = self._sums.unknown("largest", *self._range(members))
        attained = []
        for guard, number in members:
            gap = [*largest, *times(-1, self._numbers[number])]
            no_gap = next(self._new_flags)
            self._facts.append(f"required({self._sums.sum(gap)},{guard}).")
            self._facts.append(f"comparison({no_gap},{self._sums.sum(times(-1, gap))}).")
            attained.append(self._join("every", next(self._new_flags), [guard, no_gap]))
        anyone = self._join("some", next(self._new_flags), [member.guard for member in members])
        nobody = next(self._new_flags)
        self._facts.append(f"negation({nobody},{anyone}).")
        self._facts.append(f"asserted({self._join('some', next(self._new_flags), [nobody, *attained])}).")
        return largest
