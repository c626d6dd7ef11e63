"""Minimise over an encoding and facts about numbers."""

from collections.abc import Iterable, Sequence

from gdlearn.asp.control import encoding, integer, new_control, solve
from gdlearn.optimum import Optimum

Atom = tuple[str, int]


def facts(name: str, rows: Iterable[Sequence[int]]) -> str:
    return "".join(f"{name}({','.join(map(str, row))}).\n" for row in rows)


def minimise(
    file: str, given: str, *, total: int, bound: int, strategy: str, conflicts: int, deadline: float | None
) -> Optimum[list[Atom]]:
    """Search for an answer set that costs at most `bound`. `total` is the most that any could cost."""
    integer(total)
    problem = f"% Quickest with --opt-strategy={strategy}\n{encoding(file)}\n{given}"
    control = new_control([f"--opt-strategy={strategy}", f"--opt-mode=opt,{bound}"], conflicts)
    control.add(problem)
    control.ground()
    answer = solve(control, deadline)
    if answer.atoms is None:
        return Optimum(None, bound, min(bound, sum(answer.lower_bound)), problem)
    atoms = sorted((atom.name, atom.arguments[0].number) for atom in answer.atoms)
    cost = sum(answer.cost)
    return Optimum(atoms, cost, cost if answer.finished else sum(answer.lower_bound), problem)
