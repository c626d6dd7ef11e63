"""One checklist a class, chosen so that its neighbourhood mean predicts the guide."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gdlearn.arrays import Flags, Floats, Ints, Rows
from gdlearn.language import syntax
from gdlearn.language.printer import is_bare
from gdlearn.learning.clock import Clock, OutOfTime
from gdlearn.learning.members import Candidates
from gdlearn.learning.numerics import TINY, averaging, softmax
from gdlearn.learning.task import Task

SCREENED_PER_CLASS = 200
MAX_SCREENED = 1_500
MAX_ROWS = 6_000
COLUMN_BLOCK_CELLS = 20_000_000
TRIAL_MEMBERS = 6
STEP_PRICES = (1.0, 1.03, 1.06, 1.5)
LEAST_ASSOCIATION = 0.0
LEAST_GAIN = 0.0001
EXCHANGE_ROUNDS = 12
CHALLENGERS = 40
GUIDE_POWER = 2.0


@dataclass(frozen=True)
class Smoothing:
    """`depth` nested means, each with or without the node itself."""

    depth: int
    include_self: bool = True

    def __call__(self, term: syntax.Term) -> syntax.Term:
        for _ in range(self.depth):
            term = syntax.Aggregate("mean", term, syntax.Scope(include_self=self.include_self))
        return term


@dataclass(frozen=True)
class ClassSets:
    """The sets by class position, without empty ones, and the smoothing under which they were chosen."""

    sets: dict[int, syntax.Checklist]
    smoothing: Smoothing


def smoothings(task: Task) -> list[Smoothing]:
    steps = task.steps
    return [Smoothing(depth) for depth in range(steps + 1)] + [Smoothing(1, include_self=False)] * (steps > 0)


def choose_sets(task: Task, candidates: Candidates, guide: Floats, rows: Ints) -> ClassSets:
    """Try each smoothing with short sets, then finish the best. Reaching further must pay its price."""
    size, options = task.settings.max_members, smoothings(task)
    if not size or not candidates.members:
        return ClassSets({}, options[0])
    rows = rows[:MAX_ROWS]
    targets = softmax(np.log(guide + TINY) * np.float32(GUIDE_POWER))
    best: tuple[float, Smoothing, Ints, _Greedy] | None = None
    with suppress(OutOfTime):
        for done, smoothing in enumerate(options):
            task.progress("sets", done, len(options) + 1)
            mean = averaging(task.neighbours(smoothing.include_self))
            screened, eligible = _screen(candidates, mean, smoothing.depth, targets)
            greedy = _Greedy(
                _smoothed(candidates, screened, mean, smoothing.depth, rows, task.clock),
                targets[rows],
                eligible,
            )
            greedy.grow(min(size, TRIAL_MEMBERS), task.clock)
            loss = greedy.loss() * STEP_PRICES[min(smoothing.depth, len(STEP_PRICES) - 1)]
            if best is None or loss < best[0]:
                best = loss, smoothing, screened, greedy
        assert best is not None
        best[3].grow(size, task.clock)
        best[3].exchange(EXCHANGE_ROUNDS, task.clock)
    task.progress("sets", len(options) + 1, len(options) + 1)
    if best is None:
        return ClassSets({}, options[0])
    _, smoothing, screened, greedy = best
    names = _set_names(task)
    sets = {
        label: syntax.Checklist(tuple(candidates.members[screened[each]] for each in chosen), names[label])
        for label, chosen in enumerate(greedy.chosen)
        if chosen
    }
    return ClassSets(sets, smoothing)


class _Greedy:
    """Softmax regression whose coefficients are 0 or one shared value, fitted a member at a time."""

    def __init__(self, inputs: Floats, targets: Floats, eligible: Flags) -> None:
        self.eligible = eligible
        self.inputs = inputs - inputs.mean(axis=1, keepdims=True)
        self.squares = self.inputs**2
        self.targets = targets
        self.chosen: list[list[int]] = [[] for _ in range(targets.shape[1])]
        self.totals = np.zeros_like(targets)
        self.bias = np.log(targets.mean(axis=0) + TINY)
        self.sharpness = 1.0

    def predicted(self) -> Floats:
        return softmax(self.totals * np.float32(self.sharpness) + self.bias)

    def loss(self) -> float:
        """The divergence from the targets, a node."""
        return float(
            (self.targets * np.log((self.targets + TINY) / (self.predicted() + TINY))).sum(axis=1).mean()
        )

    def grow(self, size: int, clock: Clock) -> None:
        for _ in range(size - max(map(len, self.chosen))):
            clock.check()
            slope, curve = self._derivatives()
            # The shared coefficient has no value before the first member, so each is given its best.
            gains = slope - curve if any(self.chosen) else np.maximum(slope, 0) ** 2 / (4 * curve + TINY)
            gains[~self.eligible] = -np.inf
            for label, chosen in enumerate(self.chosen):
                gains[chosen, label] = -np.inf
                best = int(gains[:, label].argmax())
                if gains[best, label] > LEAST_GAIN * len(self.targets) / len(self.chosen):
                    self._add(label, best)
            self._refit()

    def exchange(self, rounds: int, clock: Clock) -> None:
        """Replace a set's weakest member while a better one is outside it."""
        for _ in range(rounds):
            clock.check()
            slope, curve = self._derivatives()
            predicted, changed = self.predicted(), False
            for label, chosen in enumerate(self.chosen):
                if not chosen:
                    continue
                weakest = np.array(chosen)[np.argsort((slope + curve)[chosen, label])[:3]]
                spread = predicted[:, label] * (1 - predicted[:, label]) * np.float32(self.sharpness**2)
                alone = np.where(self.eligible[:, label], (slope - curve)[:, label], -np.inf)
                alone[chosen] = -np.inf
                strongest = np.argsort(-alone, kind="stable")[:CHALLENGERS]
                gains = self.inputs[strongest] @ (self.inputs[weakest] * spread).T
                gains += alone[strongest, None] - (slope + curve)[weakest, label]
                new, old = np.unravel_index(gains.argmax(), gains.shape)
                if gains[new, old] > LEAST_GAIN * len(self.targets) / len(self.chosen):
                    chosen.remove(weakest[old])
                    self.totals[:, label] -= self.inputs[weakest[old]]
                    self._add(label, int(strongest[new]))
                    changed = True
            if not changed:
                return
            self._refit()

    def _add(self, label: int, member: int) -> None:
        self.chosen[label].append(member)
        self.totals[:, label] += self.inputs[member]

    def _derivatives(self) -> tuple[Floats, Floats]:
        """The first- and second-order change in the loss from adding each member to each set."""
        predicted = self.predicted()
        slope = self.inputs @ (self.targets - predicted) * np.float32(self.sharpness)
        return slope, self.squares @ (predicted * (1 - predicted)) * np.float32(self.sharpness**2 / 2)

    def _refit(self) -> None:
        for _ in range(2):
            predicted = self.predicted()
            weighted = predicted * self.totals
            curve = float((weighted * self.totals).sum() - (weighted.sum(axis=1) ** 2).sum())
            step = float(((self.targets - predicted) * self.totals).sum()) / max(curve, 1e-6)
            self.sharpness = float(np.clip(self.sharpness + step, self.sharpness / 2, self.sharpness * 3))
            self.bias += np.log((self.targets.mean(axis=0) + TINY) / (self.predicted().mean(axis=0) + TINY))


def _screen(candidates: Candidates, mean: Rows, depth: int, targets: Floats) -> tuple[Ints, Flags]:
    """The members whose smoothed values go most with some class, and which classes each speaks for.

    Only those may take it: a word that serves a set just by cancelling out another would mislead a reader.
    """
    pulled = targets - targets.mean(axis=0)
    for _ in range(depth):
        pulled = mean.T @ pulled
    share = np.diff(candidates.holds.indptr) / len(targets)
    scores = candidates.holds.T @ pulled / (np.sqrt(share * (1 - share))[:, None] + TINY)
    count = min(SCREENED_PER_CLASS, MAX_SCREENED // targets.shape[1])
    screened = np.unique(np.argsort(-scores, axis=0, kind="stable")[:count])
    return screened, scores[screened] > LEAST_ASSOCIATION


def _smoothed(
    candidates: Candidates, screened: Ints, mean: Rows, depth: int, rows: Ints, clock: Clock
) -> Floats:
    """One row a screened member and one column a sampled node."""
    width = max(1, COLUMN_BLOCK_CELLS // mean.shape[0])
    parts = []
    for start in range(0, len(screened), width):
        block = candidates.holds[:, screened[start : start + width]].toarray(order="C")
        for level in range(depth):
            clock.check()
            block = (mean[rows] if level == depth - 1 else mean) @ block
        parts.append((block if depth else block[rows]).T)
    return np.ascontiguousarray(np.vstack(parts))


def _set_names(task: Task) -> list[str]:
    names: list[str] = []
    for label in task.classes:
        word = (
            re.sub(r"\W+", "_", str(label).replace("-", "minus_", str(label).startswith("-")))
            .strip("_")
            .lower()
        )
        name = f"{word}_signs" if is_bare(f"{word}_signs") and word else f"signs_{word}".rstrip("_")
        names.append(f"{name}_{len(names)}" if name in names or not is_bare(name) else name)
    return names
