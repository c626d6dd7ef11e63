"""Terms that read only one row of a table."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from gdlearn.arrays import Flags, Ints
from gdlearn.graph import Table
from gdlearn.language import core
from gdlearn.matcher.values import Values, read_column, values_of

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": lambda value, constant: (value < constant) | (value > constant),  # false on NaN, like the rest
    ">=": operator.ge,
    ">": operator.gt,
}


def column_values(term: core.Constant | core.Tally | core.Reading | core.Rank, table: Table) -> Values:
    match term:
        case core.Constant(value):
            return values_of(np.full(len(table), value))
        case core.Tally(checks):
            return Values(tally(checks, table), None, len(checks))
        case core.Reading(column, step, offset):
            return read_column(table.column(column), step, offset)
        case core.Rank(column):
            raw = table.column(column)
            return values_of(np.unique(raw, return_inverse=True)[1], ~np.isnan(raw))


def passing(checks: tuple[core.Check, ...], table: Table) -> Flags:
    """The rows on which every check holds."""
    passed: Flags = tally(checks, table) == len(checks)
    return passed


def tally(checks: tuple[core.Check, ...], table: Table) -> Ints:
    total = np.zeros(len(table), dtype=np.int64)
    if isinstance(table.values, np.ndarray):
        for check in checks:
            total += _COMPARISONS[check.comparison](table.column(check.column), _constant(check, table))
        return total
    for comparison in {check.comparison for check in checks}:
        # All the gaps of a sparse column get the answer for 0; only stored values can differ from it.
        alike = [check for check in checks if check.comparison == comparison]
        compare, constants = _COMPARISONS[comparison], np.array([_constant(check, table) for check in alike])
        runs = [table.stored(check.column) for check in alike]
        rows, values = (np.concatenate(parts) for parts in zip(*runs, strict=True))
        lengths, on_zero = [len(each) for each, _ in runs], compare(0.0, constants)
        holds = compare(values, np.repeat(constants, lengths))
        total += np.bincount(rows if holds.all() else rows[np.flatnonzero(holds)], minlength=len(table))
        if on_zero.any():
            total += on_zero.sum() - np.bincount(rows[np.repeat(on_zero, lengths)], minlength=len(table))
    return total


def _constant(check: core.Check, table: Table) -> float:
    return table.code(check.column, check.constant) if isinstance(check.constant, str) else check.constant
