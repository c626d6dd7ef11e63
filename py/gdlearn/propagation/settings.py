"""The knobs of the propagated mode."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Literal, Self

from gdlearn.errors import InputError
from gdlearn.explanation.targets import require_count

PARTS = 1000
"""`alpha`, the threshold and each confidence are whole numbers of thousandths."""
MAX_STEPS = 32

Weighting = Literal["activation", "score", "confidence"]
POWERS: dict[Weighting, int] = {"activation": 0, "score": 1, "confidence": 2}


@dataclass(frozen=True)
class Settings:
    """How the rules' answers spread.

    Parameters
    ----------
    alpha : float from 0 to 1, with at most 3 decimals
        The share of its activation that a node hands to its neighbours in each step.
    steps : int from 0 to 32
        The depth T. With 0 every label is the strict mode's.
    threshold : float from 0 to 1, with at most 3 decimals
        The least confidence at which a node's strict label counts as a pseudo-label, and so votes.
    weighting : "activation", "score" or "confidence"
        What a vote weighs: 1, the confidence of the node's winning rule, or the square of that.
    voters : int from 1
        The most voters that the evidence for a label keeps. It changes no label.
    """

    alpha: float = 0.25
    steps: int = 2
    threshold: float = 0.0
    weighting: Weighting = "confidence"
    voters: int = 5

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        if unknown := settings.keys() - names:
            raise InputError(f"there is no setting {min(unknown)!r}; there are {', '.join(names)}")
        return cls(**settings)

    def __post_init__(self) -> None:
        for name, value in (("alpha", self.alpha), ("the threshold", self.threshold)):
            if (
                not isinstance(value, Real)
                or not 0 <= value <= 1
                or abs(value * PARTS - in_parts(value)) > 1e-4
            ):
                raise InputError(f"{name} must be from 0 to 1, with at most 3 decimals, not {value!r}")
        require_count(self.steps, "the number of steps", 0, MAX_STEPS)
        require_count(self.voters, "the number of voters", 1)
        if self.weighting not in POWERS:
            raise InputError(f"the weighting must be one of {', '.join(POWERS)}, not {self.weighting!r}")


def in_parts(share: float) -> int:
    return round(share * PARTS)
