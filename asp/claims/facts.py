"""A circuit as the facts of `claim.lp` and `claim_numbers.lp`."""

from collections.abc import Iterable
from functools import cache
from itertools import count

from gdlearn.asp.claims.raw import RawData
from gdlearn.asp.claims.sums import Addend, Form, Sums, constant, span, times
from gdlearn.circuits import Question, gates
from gdlearn.circuits.gates import ONE, TRUE, Member, Part, whole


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
    """A flag is named by its position. A number is a form whose guards are all TRUE, made when first used."""

    def __init__(self, question: Question, facts: list[str]) -> None:
        self._gates, self._facts = question.gates, facts
        self._sums = Sums(facts)
        self._raw = RawData(question, facts, self._sums)
        self._number = cache(self._define)
        self._new_flags = count(max(question.gates) + 1)

    def write(self, position: int, gate: gates.Gate) -> None:
        match gate:
            case gates.Kept(kind, row):
                self._facts.append(f"presence({position},{kind}({row})).")
            case gates.Known() | gates.Same():
                self._raw.flag(position, gate)
            case gates.Every(flags):
                self._join("every", flags, position)
            case gates.Some(flags):
                self._join("some", flags, position)
            case gates.Not(flag):
                self._facts.append(f"negation({position},{flag}).")
            case gates.NonNegative(parts):
                self._join("some", [self._nonnegative(parts)], position)

    def _join(self, kind: str, inputs: Iterable[int], flag: int | None = None) -> int:
        flag = next(self._new_flags) if flag is None else flag
        self._facts.append(f"{kind}({flag})." + "".join(f" input({flag},{each})." for each in inputs))
        return flag

    def _comparison(self, form: Form) -> int:
        flag = next(self._new_flags)
        self._facts.append(f"comparison({flag},{self._sums.sum(form)}).")
        return flag

    def _negation(self, flag: int) -> int:
        negation = next(self._new_flags)
        self._facts.append(f"negation({negation},{flag}).")
        return negation

    def _require(self, form: Form, flag: int) -> None:
        self._facts.append(f"required({self._sums.sum(form)},{flag}).")

    def _nonnegative(self, parts: tuple[Part, ...]) -> int:
        """Compare members, not their aggregate's digits, where that can be done: clingo does far better.

        A mean of nobody may be any number, so either answer will do for it.
        """
        bound = -sum(part.factor for part in parts if (part.guard, part.number) == (TRUE, ONE))
        others = [(g, factor, self._gates[n]) for g, factor, n in parts if (g, n) != (TRUE, ONE)]
        match others:
            case [(gates.TRUE, 1, gates.Mean() as mean)]:
                return self._comparison(self._excess([(1, mean)], bound))
            case [(gates.TRUE, 1, gates.Mean() as own), (gates.TRUE, -1, gates.Mean() as rival)] if [
                member.guard for member in own.members
            ] == [member.guard for member in rival.members]:
                # Rounding two means moves their difference by less than 1, so it seldom matters.
                excess = self._excess([(1, own), (-1, rival)], bound)
                size = self._form(Part(member.guard, 1, ONE) for member in own.members)
                surely, possibly = self._comparison(excess), self._comparison([*excess, *size, *constant(-1)])
                exactly = self._comparison(self._form(parts))
                return self._join("some", [surely, self._join("every", [possibly, exactly])])
        return self._comparison(self._form(inner for part in parts for inner in self._opened(part)))

    def _excess(self, means: list[tuple[int, gates.Mean]], bound: int) -> Form:
        """By how much the members exceed `bound` in all, for a signed sum of means with the same guards."""
        excess = []
        for index, (guard, first) in enumerate(means[0][1].members):
            parts = [whole(mean.members[index].number, sign * mean.gain) for sign, mean in means]
            form = [*self._form(parts), *constant(-bound)]
            if guard != TRUE and not isinstance(self._gates[first], gates.Leaf | gates.One):
                form = self._by_sign(form)
            excess += [Addend(guard, factor, digits) for _, factor, digits in form]
        return excess

    def _by_sign(self, form: Form) -> Form:
        """The same value as a gain less a loss, one of them 0. Only so does clingo see which members help."""
        low, high = span(form)
        gain, loss = self._sums.unknown("gain", 0, max(high, 0)), self._sums.unknown("loss", 0, max(-low, 0))
        helps = self._comparison(form)
        hurts = self._negation(helps)
        for side, value, applies, vanishes in (
            (gain, form, helps, hurts),
            (loss, times(-1, form), hurts, helps),
        ):
            gap = [*side, *times(-1, value)]
            self._require(gap, TRUE)
            self._require(times(-1, gap), applies)
            self._require(times(-1, side), vanishes)
        return [*gain, *times(-1, loss)]

    def _opened(self, part: Part) -> list[Part]:
        gate = self._gates[part.number]
        if part.guard == TRUE and isinstance(gate, gates.Total):
            return [Part(guard, part.factor * factor, number) for guard, factor, number in gate.parts]
        return [part]

    def _form(self, parts: Iterable[Part]) -> Form:
        return [
            Addend(guard, factor * own, digits)
            for guard, factor, number in parts
            for _, own, digits in self._number(number)
        ]

    def _define(self, position: int) -> Form:
        match gate := self._gates[position]:
            case gates.Leaf():
                return self._raw.number(position, gate)
            case gates.Total(parts):
                return self._total(parts)
            case gates.Mean(members, gain):
                return self._mean(position, members, gain)
            case gates.Largest(members):
                return self._largest(members)
        return constant(1)

    def _total(self, parts: Iterable[Part]) -> Form:
        form = self._form(parts)
        if all(addend.guard == TRUE for addend in form):
            return form
        return self._sums.quotient("total", form, 1, *span(form))

    def _range(self, members: tuple[Member, ...]) -> tuple[int, int]:
        lows, highs = zip(*(span(self._number(member.number)) for member in members), strict=True)
        return min(lows), max(highs)

    def _mean(self, position: int, members: tuple[Member, ...], gain: int) -> Form:
        self._sums.spend(len(members) ** 2)
        self._facts.append(" ".join(f"member({position},{i},{m.guard})." for i, m in enumerate(members)))
        total = times(gain, self._total(Part(guard, 1, number) for guard, number in members))
        low, high = self._range(members)
        mean = self._sums.unknown("mean", gain * low, gain * high)
        for size in range(1, len(members) + 1):
            sums = self._sums.division(total, size, mean)
            self._facts.extend(f"required({each},{position},{size})." for each in sums)
        return mean

    def _largest(self, members: tuple[Member, ...]) -> Form:
        largest = self._sums.unknown("largest", *self._range(members))
        attained = []
        for guard, number in members:
            gap = [*largest, *times(-1, self._number(number))]
            self._require(gap, guard)
            attained.append(self._join("every", [guard, self._comparison(times(-1, gap))]))
        nobody = self._negation(self._join("some", [member.guard for member in members]))
        self._facts.append(f"asserted({self._join('some', [nobody, *attained])}).")
        return largest
