"""Trees on columns and their aggregates, for thresholds and interactions that a linear model misses."""

from collections.abc import Callable

import numpy as np

from gdlearn.arrays import Floats, Ints
from gdlearn.graph import UNKNOWN
from gdlearn.learning.columns import FeatureKinds, standardised
from gdlearn.learning.numerics import averaging, one_hot
from gdlearn.learning.task import Task

TREES = 60
MAX_TRAINING_ROWS = 10_000


def forest(task: Task, kinds: FeatureKinds) -> Callable[[Ints], dict[str, Floats]]:
    task.clock.check()
    # Importing scikit-learn takes as long as the rest of a small fit.
    from sklearn.tree import DecisionTreeClassifier

    neighbours = task.neighbours(include_self=False)
    mean = averaging(neighbours)
    own = [standardised(column.toarray().ravel()) for column in kinds.marks.T]
    own += [standardised(task.graph.features.column(name)) for name in kinds.measures]
    own += _edge_totals(task) if task.settings.max_steps else []
    fixed = np.column_stack([*own, np.diff(neighbours.indptr) * min(task.settings.max_steps, 1)]).astype(
        np.float32
    )
    fixed = np.hstack([fixed, mean @ fixed]) if task.settings.max_steps else fixed

    def fit(given: Ints) -> dict[str, Floats]:
        n_classes, random = len(task.classes), task.random("forest")
        # A node is not its own neighbour, so its label is not among its inputs.
        counts = neighbours @ one_hot(given, n_classes) * min(task.settings.max_steps, 1)
        inputs = np.hstack(
            [fixed, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)], dtype=np.float32
        )
        rows = random.permutation(np.flatnonzero(given != UNKNOWN))[:MAX_TRAINING_ROWS]
        votes = np.zeros((len(given), n_classes), dtype=np.float32)
        for seed in random.integers(2**31, size=TREES):
            task.clock.check()
            tree = DecisionTreeClassifier(
                max_features=0.35, min_samples_leaf=1 + len(rows) // 500, random_state=seed
            )
            drawn = random.choice(rows, len(rows))
            tree.fit(inputs[drawn], given[drawn], check_input=False)
            votes[:, tree.classes_] += tree.predict_proba(inputs, check_input=False)
        return {"trees on columns and their aggregates": votes / TREES}

    return fit


def _edge_totals(task: Task) -> list[Floats]:
    """The number of a node's edges and the total of each edge column, in each direction."""
    graph, table = task.graph, task.graph.edge_features
    columns = [np.nan_to_num(table.column(name)) for name in table.names if name not in table.categories]
    totals = []
    for weights in [np.ones(graph.n_edges), *columns]:
        leaving, arriving = (
            np.bincount(ends, weights, graph.n_nodes) for ends in (graph.sources, graph.targets)
        )
        totals += [leaving, arriving] if graph.directed else [leaving + arriving]
    return [standardised(total) for total in totals]
