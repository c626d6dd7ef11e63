"""Accuracy, Fidelity bound and sparsity of the propagated mode on a data set's test nodes.

    python examples/benchmarks/propagation.py [cora] [--model model.gdl]

Without a model file it fits one with the default settings and seed 0.
"""

import argparse

import numpy as np

from gdlearn import GDLClassifier, load_dataset

# (steps, alpha); the first is the strict mode and the fourth is the default.
SETTINGS = [(0, 0.25), (1, 0.25), (2, 0.1), (2, 0.25), (2, 0.5), (3, 0.25)]
COLUMNS = ["T", "α", "Validation", "Test", "Bound", "By conductance", "Fidelity−", "Sparsity", "Rules"]  # noqa: RUF001


def known(labels):
    return np.array([label is not None and label != -1 for label in labels.tolist()])


def accuracy(predicted, labels):
    return 100 * np.mean(predicted[known(labels)].astype(str) == labels[known(labels)].astype(str))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", nargs="?", default="cora")
    parser.add_argument("--model", help="a model file to use in place of fitting one")
    options = parser.parse_args()

    data = load_dataset(options.dataset)
    graph = data.graph
    if options.model:
        model = GDLClassifier.load(options.model)
    else:
        model = GDLClassifier(random_state=0).fit(graph, validation=data.validation)
    nodes = [graph.node_ids[row] for row in np.flatnonzero(known(data.test))]

    print(f"{data.name}: {len(model.rules_)} rules, {len(nodes):,} test nodes\n")
    print(f"| {' | '.join(COLUMNS)} |\n|{'--:|' * len(COLUMNS)}")
    for steps, alpha in SETTINGS:
        run = model.propagate(graph, alpha=alpha, steps=steps)
        metrics = model.measure(graph, nodes, propagated=run if steps else None)
        bound = run.bound_for(nodes) if steps else None
        cells = [
            str(steps) if steps else "0 (strict)",
            str(alpha) if steps else "",
            f"{accuracy(run.labels, data.validation):.1f}",
            f"{accuracy(run.labels, data.test):.1f}",
            f"{bound.fidelity:.3f}" if bound else "",
            f"{bound.by_conductance:.3f}" if bound else "",
            f"{metrics.fidelity_minus:.3f}",
            f"{metrics.sparsity:.2f}",
            f"{metrics.rules_per_explanation:.2f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
