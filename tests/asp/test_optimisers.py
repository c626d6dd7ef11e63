from itertools import combinations, product

import numpy as np
import pytest

from gdlearn import GDLearnError
from gdlearn.asp import conjunction
from gdlearn.asp.conjunction import best_conjunction
from gdlearn.asp.selection import best_list


def subsets(size, least, most):
    return [chosen for count in range(least, most + 1) for chosen in combinations(range(size), count)]


@pytest.mark.parametrize("seed", range(15))
def test_the_conjunction_is_the_one_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    holds, gains, prices = rng.random((9, 80)) < 0.7, rng.integers(-9, 8, 80), rng.integers(0, 4, 9).tolist()

    def cost(chosen):
        return (
            gains[gains > 0].sum()
            - gains[holds[list(chosen)].all(axis=0)].sum()
            + sum(prices[c] for c in chosen)
        )

    result = best_conjunction(holds, gains, prices, 3, start=[0])
    assert result.proved
    assert cost(result.choice) == min(map(cost, subsets(9, 1, 3)))


def test_a_spent_budget_is_not_called_a_proof(monkeypatch):
    monkeypatch.setattr(conjunction, "CONFLICTS", 3)
    rng = np.random.default_rng(0)
    result = best_conjunction(rng.random((24, 300)) < 0.7, rng.integers(-9, 9, 300), [1] * 24, 4, start=[0])
    assert not result.proved
    assert result.lower_bound < result.cost


def test_costs_that_would_wrap_are_refused():
    with pytest.raises(GDLearnError, match="32-bit"):
        best_conjunction(np.array([[True, False]]), np.array([2**30, 2**30]), [1], 1, start=[0])


@pytest.mark.parametrize("seed", range(15))
def test_the_list_is_the_one_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    matches, labels = rng.random((7, 40)) < 0.3, rng.integers(3, size=7).tolist()
    costs, prices = rng.integers(0, 10, (40, 3)), rng.integers(0, 5, 7).tolist()

    def cost(selection):
        used, default = selection
        predicted = [
            next((labels[rule] for rule in used if matches[rule, row]), default) for row in range(40)
        ]
        return costs[np.arange(40), predicted].sum() + sum(prices[rule] for rule in used)

    result = best_list(matches, labels, prices, costs, 3, start=((), 0))
    assert result.proved
    assert cost(result.choice) == min(map(cost, product(subsets(7, 0, 3), range(3))))
    assert len(result.choice[0]) <= 3
