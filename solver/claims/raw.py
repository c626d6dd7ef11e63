"""Raw features and given labels in SMT-LIB, and the terms that read them, as functions of a row.

A user's names appear only in comments, in ASCII on one line. Categories and labels are numbered.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from gdlearn.circuits import Question, gates
from gdlearn.circuits.gates import Kind
from gdlearn.language import core

NO_LABEL = -1


class RawData:
    """Call `expression` for every gate that reads raw data, then put `lines` before those gates."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self.lines: list[str] = []
        self._columns: dict[tuple[Kind, str], int] = {}
        self._gaps: set[int] = set()
        self._terms: dict[tuple[Kind, core.Leaf], str] = {}
        for (kind, name), rows in question.cells().items():
            self._define_column(kind, name, rows)
        given = question.given_labels()
        self._labels = {label: code for code, label in enumerate(sorted(set(given.values())))}
        self.lines += [f"; label {code} is {label!a}" for label, code in self._labels.items()]
        codes = {row: str(self._labels[label]) for row, label in given.items()}
        self.lines.append(f"(define-fun label ((row Int)) Int {_lookup(codes, integer(NO_LABEL))})")

    def expression(self, gate: gates.Leaf | gates.Known | gates.Same) -> str:
        match gate:
            case gates.Same(name, first, second):
                column = self._columns["node", name]
                return f"(= (column{column} {first}) (column{column} {second}))"
            case gates.Known(core.Given(), _, row):
                return f"(distinct (label {row}) {integer(NO_LABEL)})"
            case gates.Known(core.Reading(name) | core.Rank(name), kind, row):
                column = self._columns[kind, name]
                return f"(not (missing{column} {row}))" if column in self._gaps else "true"
        assert isinstance(gate, gates.Leaf)
        name = f"term{len(self._terms)}"
        known = self._terms.setdefault((gate.kind, gate.term), name)
        if known == name:
            self.lines.append(f"(define-fun {name} ((row Int)) Int {self._term(gate.kind, gate.term)})")
        return f"({known} {gate.row})"

    def _define_column(self, kind: Kind, name: str, rows: list[int]) -> None:
        table = self._question.table(kind)
        column = self._columns[kind, name] = len(self._columns)
        values = dict(zip(rows, table.column(name)[rows].tolist(), strict=True))
        stored = {row: real(value) for row, value in values.items() if value and not math.isnan(value)}
        self.lines.append(f"; {table.kind} {name!a}")
        if name in table.categories:
            codes = sorted({int(value) for value in values.values() if not math.isnan(value)})
            self.lines += [f";   {code} is {table.categories[name][code]!a}" for code in codes]
        self.lines.append(f"(define-fun column{column} ((row Int)) Real {_lookup(stored, '0.0')})")
        if missing := [row for row, value in values.items() if math.isnan(value)]:
            self._gaps.add(column)
            self.lines.append(f"(define-fun missing{column} ((row Int)) Bool {_among(missing)})")

    def _term(self, kind: Kind, term: core.Tally | core.Reading | core.Given) -> str:
        match term:
            case core.Tally(checks):
                return joined("+", [f"(ite {self._check(kind, check)} 1 0)" for check in checks], "0")
            case core.Reading(name, step, offset):
                steps = f"(* {real(1 / step)} (column{self._columns[kind, name]} row))"
                return f"(- (to_int (+ {steps} 0.5)) {integer(offset)})"
            case core.Given(label):
                return f"(ite (= (label row) {self._labels.get(label, len(self._labels))}) 1 0)"

    def _check(self, kind: Kind, check: core.Check) -> str:
        column, constant = self._columns[kind, check.column], check.constant
        if isinstance(constant, str):
            constant = self._question.table(kind).code(check.column, constant)
        comparison = "distinct" if check.comparison == "!=" else check.comparison
        passed = f"({comparison} (column{column} row) {real(constant)})"
        return f"(and (not (missing{column} row)) {passed})" if column in self._gaps else passed


def integer(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def real(value: float | Fraction) -> str:
    """The exact value, which for a double is seldom the decimal that it prints as."""
    top, bottom = value.as_integer_ratio()
    size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
    return size if top >= 0 else f"(- {size})"


def joined(operator: str, operands: Iterable[str], neutral: str) -> str:
    """The standard wants two operands or more."""
    operands = list(operands) or [neutral]
    return operands[0] if len(operands) == 1 else f"({operator} {' '.join(operands)})"


def _among(rows: list[int]) -> str:
    return joined("or", [f"(= row {row})" for row in rows], "false")


def _lookup(values: dict[int, str], otherwise: str) -> str:
    rows_with = defaultdict(list)
    for row, value in values.items():
        rows_with[value].append(row)
    cases = "".join(f"(ite {_among(rows)} {value} " for value, rows in rows_with.items())
    return cases + otherwise + ")" * len(rows_with)
