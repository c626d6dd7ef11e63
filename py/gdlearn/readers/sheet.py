"""Nodes or edges as named columns of text: the form that every user's file is parsed into."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import polars as pl

from gdlearn.readers.damage import FileError

NAMES_SHOWN = 8


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells are stripped, and null where empty. `place` words a row's position for a message."""

    path: Path
    cells: pl.DataFrame
    place: Callable[[int], str]
    separator: str | None = None

    def __post_init__(self) -> None:
        # Polars would take these names for patterns that select other columns.
        for name in filter(re.compile(r"\*|\^.*\$").fullmatch, self.cells.columns):
            raise FileError(f"{self.path}: a column cannot be named {name!r}; rename it")

    def error(self, row: int, reason: str) -> FileError:
        return FileError(f"{self.path}, {self.place(row)}: {reason}")

    def find(self, *names: str | None) -> str | None:
        """The column with the first of these names that occurs."""
        matches = (find_name(name, self.cells.columns) for name in names if name is not None)
        return next((match for match in matches if match is not None), None)

    def require(self, name: str, option: str) -> str:
        if (column := self.find(name)) is None:
            raise missing_column(self.path, name, option, self.cells.columns)
        return column


def tidy(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.select(pl.all().str.strip_chars().str.normalize("NFC").replace("", None))


def first_row(flags: pl.Series) -> int | None:
    rows = flags.arg_true()
    return int(rows[0]) if len(rows) else None


def folded(name: str) -> str:
    """A name without its letter case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_-]", "", name.casefold())


def find_name(name: str, choices: Sequence[str]) -> str | None:
    """`name` itself, or else the one choice that differs from it only in spelling."""
    if name in choices:
        return name
    alike = [choice for choice in choices if folded(choice) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def listed(names: Iterable[str]) -> str:
    quoted = [repr(name) for name in names]
    more = f" and {len(quoted) - NAMES_SHOWN:,} more" if len(quoted) > NAMES_SHOWN else ""
    return ", ".join(quoted[:NAMES_SHOWN]) + more


def missing_column(path: Path, name: str, option: str, columns: Sequence[str]) -> FileError:
    close = get_close_matches(name, columns, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"it has {listed(columns) or 'none'}"
    return FileError(f"{path} has no column {name!r} for {option}; {hint}")
