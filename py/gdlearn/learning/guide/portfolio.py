"""Weigh the portfolio on labels that its members did not see."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gdlearn.arrays import Floats, Ints
from gdlearn.graph import UNKNOWN
from gdlearn.learning.clock import OutOfTime
from gdlearn.learning.columns import FeatureKinds
from gdlearn.learning.guide.models import Model, portfolio
from gdlearn.learning.numerics import TINY, one_hot, softmax
from gdlearn.learning.task import Task

EXPECTED_MODELS = 8
POWERS = np.geomspace(0.25, 8, 16, dtype=np.float32)
LEAST_WEIGHT = 0.01


@dataclass(frozen=True)
class Guide:
    """`probabilities` has a row a node.

    `accuracy` is on the validation labels, or cross-validated; the same labels chose `weights`.
    """

    probabilities: Floats
    weights: dict[str, float]
    accuracy: float


def fit_guide(task: Task, kinds: FeatureKinds) -> Guide:
    validated = bool((task.validation != UNKNOWN).any())
    judged = np.flatnonzero(task.validation != UNKNOWN) if validated else np.concatenate(task.folds())
    truth = (task.validation if validated else task.given)[judged]
    # People often label a few nodes of each class, so only validation labels are taken for a fair sample.
    proportions = _shares(truth, len(task.classes)) if validated else None
    everywhere: dict[str, Floats] = {}
    held_out: dict[str, Floats] = {}
    models: list[tuple[Model, set[str]]] = []
    with suppress(OutOfTime):
        for model in portfolio(task, kinds):
            task.progress("guide", len(models), EXPECTED_MODELS)
            results = model(task.given, proportions)
            held_out |= (
                {name: each[judged] for name, each in results.items()} if validated else _crossed(task, model)
            )
            everywhere |= results
            models.append((model, set(results)))

    powers = {name: _best_power(each, truth) for name, each in held_out.items()}
    weights = _weights({name: _sharpened(each, powers[name]) for name, each in held_out.items()}, truth)

    def blend(results: dict[str, Floats]) -> Floats:
        parts = [
            np.float32(weight) * _sharpened(results[name], powers[name]) for name, weight in weights.items()
        ]
        return sum(parts[1:], parts[0])

    if not validated:
        proportions = _shares(blend(everywhere).argmax(axis=1), len(task.classes))
        with suppress(OutOfTime):
            for model, names in models:
                everywhere |= model(task.given, proportions) if names & weights.keys() else {}
    task.progress("guide", EXPECTED_MODELS, EXPECTED_MODELS)
    return Guide(blend(everywhere), weights, float((blend(held_out).argmax(axis=1) == truth).mean()))


def _shares(labels: Ints, n_classes: int) -> Floats:
    counts = np.bincount(labels, minlength=n_classes) + 1
    shares: Floats = (counts / counts.sum()).astype(np.float32)
    return shares


def _crossed(task: Task, model: Model) -> dict[str, Floats]:
    """Each labelled node's prediction by the model that was fitted without its fold."""
    parts = []
    for fold in task.folds():
        shown = task.given.copy()
        shown[fold] = UNKNOWN
        parts.append({name: each[fold] for name, each in model(shown, None).items()})
    return {name: np.vstack([part[name] for part in parts]) for name in parts[0]}


def _sharpened(probabilities: Floats, power: float) -> Floats:
    return softmax(np.log(probabilities + TINY) * np.float32(power))


def _errors(probabilities: Floats, truth: Ints) -> Floats:
    """Each node's Brier score, which is steadier than accuracy and forgives a wrong label."""
    result: Floats = ((probabilities - one_hot(truth, probabilities.shape[1])) ** 2).sum(axis=1)
    return result


def _best_power(probabilities: Floats, truth: Ints) -> float:
    return float(min(POWERS, key=lambda power: _errors(_sharpened(probabilities, power), truth).mean()))


def _weights(held_out: dict[str, Floats], truth: Ints) -> dict[str, float]:
    """A model's weight falls with how many standard errors it is behind the best."""
    errors = np.array([_errors(each, truth) for each in held_out.values()])
    behind = errors - errors[errors.mean(axis=1).argmin()]
    gap = behind.mean(axis=1) / (behind.std(axis=1) / np.sqrt(len(truth)) + TINY)
    weights = np.exp(-gap)
    weights[weights < LEAST_WEIGHT * weights.sum()] = 0
    return {
        name: float(weight / weights.sum()) for name, weight in zip(held_out, weights, strict=True) if weight
    }
