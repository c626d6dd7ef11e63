from itertools import product

import numpy as np
import pytest

from gdlearn.solver import intervals
from gdlearn.solver.intervals import best_bounds


@pytest.mark.parametrize("seed", range(15))
def test_the_bounds_are_those_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    cuts = [5, 1, 4, 3]
    last_met, gains = rng.integers(-1, cuts, (90, 4)), rng.integers(-9, 9, 90)

    def worth(bounds):
        return gains[(last_met >= bounds).all(axis=1)].sum()

    result = best_bounds(last_met, gains, cuts, start=[2, 0, 2, 1])
    assert result.proved
    assert worth(result.choice) == max(map(worth, product(*map(range, cuts))))


def test_a_spent_budget_is_not_called_a_proof(monkeypatch):
    monkeypatch.setattr(intervals, "RESOURCES", 2_000)
    rng = np.random.default_rng(0)
    assert not best_bounds(rng.integers(0, 9, (300, 4)), rng.integers(-9, 9, 300), [9] * 4, [4] * 4).proved
