"""Tables of results that a spreadsheet can open without running users' text."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

_FORMULA = re.compile(r"'*\s*[-=+@]|'*[\t\r]")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def cell(value: object) -> str:
    """The text, behind an apostrophe if it could be taken for a formula. Distinct texts stay distinct."""
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def write_table(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream)
    writer.writerow(header)
    writer.writerows(map(cell, row) for row in rows)
