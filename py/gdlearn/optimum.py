"""What a solver found, and how much of it was proved."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Optimum(Generic[Choice]):
    """The best choice known and its cost. No choice costs less than `lower_bound`.

    `choice` is None if the solver found nothing as good as the bound that it was given; `cost` is then
    that bound. `problem` is a file on which the plain solver reaches the same optimum.
    """

    choice: Choice | None
    cost: int
    lower_bound: int
    problem: str

    @property
    def proved(self) -> bool:
        return self.lower_bound == self.cost
