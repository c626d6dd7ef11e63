"""The one door to clingo: ground, solve within a budget, and say what was proved."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import clingo

from gdlearn.errors import GDLearnError

POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Answer:
    """The last answer set found, if any. `finished` means that no other, or no better one, exists."""

    atoms: tuple[clingo.Symbol, ...] | None
    cost: tuple[int, ...]
    finished: bool
    lower_bound: tuple[int, ...] = ()
    out_of_time: bool = False


def encoding(name: str) -> str:
    return files("gdlearn").joinpath("encodings", name).read_text(encoding="utf-8")


def new_control(options: Sequence[str] = (), conflicts: int | None = None) -> clingo.Control:
    """A budget in conflicts, unlike one in seconds, gives the same answer on every run."""
    budget = [] if conflicts is None else [f"--solve-limit={conflicts}"]
    return clingo.Control([*options, *budget])


def solve(control: clingo.Control, deadline: float | None = None) -> Answer:
    """Solve a ground program. `deadline` is a reading of `time.monotonic`."""
    best: list[tuple[tuple[clingo.Symbol, ...], tuple[int, ...]]] = []
    bounds: list[tuple[int, ...]] = [()]

    def keep(model: clingo.Model) -> None:
        best[:] = [(tuple(model.symbols(shown=True)), tuple(model.cost))]

    out_of_time = False
    # Waiting in short turns lets Ctrl-C through; leaving the block cancels the search.
    with control.solve(on_model=keep, on_unsat=lambda low: bounds.append(tuple(low)), async_=True) as handle:
        while not handle.wait(POLL_SECONDS):
            if deadline is not None and time.monotonic() > deadline:
                out_of_time = True
                handle.cancel()
        result = handle.get()
    atoms, cost = best[0] if best else (None, ())
    return Answer(atoms, cost, result.exhausted, bounds[-1], out_of_time and not result.exhausted)


def integer(value: int) -> clingo.Symbol:
    """clingo wraps silently at 32 bits, so every number that it gets passes through here."""
    if not -(2**31) < value < 2**31:
        raise GDLearnError(f"{value} does not fit clingo's 32-bit integers")
    return clingo.Number(int(value))
