"""Raw features and given labels as the facts of `claim_data.lp`, and the terms that read them."""

import math
from fractions import Fraction

import clingo

from gdlearn.asp.claims.sums import Addend, Digits, Form, Sums, constant
from gdlearn.circuits import Question, gates
from gdlearn.circuits.gates import TRUE, Kind
from gdlearn.language import core

MANTISSA_BITS = 53
LOW_BITS = 26


class RawData:
    def __init__(self, question: Question, facts: list[str], sums: Sums) -> None:
        self._facts, self._sums = facts, sums
        self._values: dict[tuple[Kind, str], dict[int, float]] = {}
        self._lists: dict[core.Tally, int] = {}
        for (kind, name), rows in question.cells().items():
            table = question.table(kind)
            values = self._values[kind, name] = dict(
                zip(rows, table.column(name)[rows].tolist(), strict=True)
            )
            levels, column = table.categories.get(name), _text(name)
            for row, value in values.items():
                if math.isnan(value):
                    facts.append(f"missing({kind}({row}),{column}).")
                elif levels or value:
                    facts.append(
                        f"value({kind}({row}),{column},{_value(levels[int(value)] if levels else value)})."
                    )
        facts += [f"label(node({row}),{_text(label)})." for row, label in question.given_labels().items()]

    def flag(self, position: int, gate: gates.Known | gates.Same) -> None:
        if isinstance(gate, gates.Same):
            self._facts.append(
                f"same({position},{_text(gate.column)},node({gate.first}),node({gate.second}))."
            )
        elif isinstance(gate.term, core.Given):
            self._facts.append(f"labelled({position},node({gate.row})).")
        else:
            self._facts.append(f"known({position},{gate.kind}({gate.row}),{_text(gate.term.column)}).")

    def number(self, position: int, gate: gates.Leaf) -> Form:
        name, row = f"leaf({position})", f"{gate.kind}({gate.row})"
        match gate.term:
            case core.Tally(checks):
                self._facts.append(f"tally({name},{row},{self._list(gate.term)}).")
                return [Addend(TRUE, 1, Digits(name, len(checks)))]
            case core.Given(label):
                self._facts.append(f"indicator({name},{row},{_text(label)}).")
                return [Addend(TRUE, 1, Digits(name, 1))]
            case core.Reading(column):
                return self._reading(name, row, gate.term, self._values[gate.kind, column][gate.row])

    def _list(self, tally: core.Tally) -> int:
        if tally not in self._lists:
            name = self._lists[tally] = len(self._lists)
            self._facts.extend(
                f'check({name},{index},{_text(check.column)},"{check.comparison}",{_value(check.constant)}).'
                for index, check in enumerate(tally.checks)
            )
        return self._lists[tally]

    def _reading(self, name: str, row: str, term: core.Reading, value: float) -> Form:
        """The program rounds the mantissa times a power of two. The value sets only the number of digits."""
        if math.isnan(value) or value == 0:
            return constant(-term.offset)
        mantissa, exponent = _split(value)
        zeros = (mantissa & -mantissa).bit_length() - 1
        self._facts.append(f"mantissa({name},{row},{_text(term.column)},{zeros}).")
        unit = (1 if value > 0 else -1) * Fraction(2) ** (exponent - MANTISSA_BITS + zeros) / term.step
        digits = Digits(name, (1 << (MANTISSA_BITS - zeros)) - 1)
        doubled = [
            Addend(TRUE, 2 * unit.numerator, digits),
            *constant((1 - 2 * term.offset) * unit.denominator),
        ]
        exact = Fraction(value) / term.step - term.offset
        room = (1 << math.ceil(abs(exact)).bit_length()) - 1
        return self._sums.quotient("reading", doubled, 2 * unit.denominator, -room if exact < 0 else 0, room)


def _split(value: float) -> tuple[int, int]:
    fraction, exponent = math.frexp(abs(value))
    return int(math.ldexp(fraction, MANTISSA_BITS)), exponent


def _value(value: float | str) -> str:
    if isinstance(value, str):
        return _text(value)
    sign = (value > 0) - (value < 0)
    mantissa, exponent = _split(value)
    high, low = divmod(mantissa, 1 << LOW_BITS)
    return f"({sign},{sign * exponent},{sign * high},{sign * low})"


def _text(text: str) -> str:
    """Escaped to ASCII first, since clingo would end a string at a NUL and so confuse two names."""
    return str(clingo.String(text.encode("unicode_escape").decode()))
