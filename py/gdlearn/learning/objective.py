"""What a search minimises: guide-weighted errors, plus a price on size."""

from dataclasses import dataclass

import numpy as np

from gdlearn.arrays import Floats, Ints
from gdlearn.graph import UNKNOWN
from gdlearn.learning.guide import Guide
from gdlearn.learning.numerics import one_hot
from gdlearn.learning.task import Task

ERROR_COST = 100
# The price of a rule or a condition: a share of the examples, and at the least a share of one error.
RULE_PRICE = (0.0005, 0.5)
# A condition that looks further needs more evidence, so its price grows with its steps.
CONDITION_PRICES = ((0.0001, 0.25), (0.0001, 0.25), (0.0002, 0.4), (0.004, 0.6))
NOISE_PRICE = 0.05
LEAST_TRUST = 0.6


@dataclass(frozen=True)
class Objective:
    """`targets` has a distribution a node. `noise` counts the given labels that the guide would miss."""

    targets: Floats
    noise: float

    @classmethod
    def of(cls, task: Task, guide: Guide) -> "Objective":
        """The guide's distributions, moved toward the given labels as far as those can be trusted."""
        targets, labelled = guide.probabilities.copy(), task.given != UNKNOWN
        accuracy = 1 if guide.accuracy is None else guide.accuracy
        labels = one_hot(task.given[labelled], len(task.classes))
        targets[labelled] += max(accuracy**0.5, LEAST_TRUST) * (labels - targets[labelled])
        return cls(targets, (1 - accuracy) * len(labels))

    def costs(self, rows: Ints) -> Ints:
        """The errors expected from each class, beyond those of the best."""
        targets = self.targets[rows]
        result: Ints = np.rint((targets.max(axis=1, keepdims=True) - targets) * ERROR_COST).astype(np.int64)
        return result

    def rule_price(self, examples: int) -> int:
        return self._price(*RULE_PRICE, examples)

    def condition_price(self, examples: int, steps: int = 0) -> int:
        share, least = CONDITION_PRICES[min(steps, len(CONDITION_PRICES) - 1)]
        return self._price(share, least, examples)

    def _price(self, share: float, least: float, examples: int) -> int:
        # What a search can win by fitting noise alone grows with the root of the noisy labels that it sees.
        by_chance = NOISE_PRICE * (self.noise * examples / len(self.targets)) ** 0.5
        return round(ERROR_COST * max(share * examples, least * (1 + by_chance)))
