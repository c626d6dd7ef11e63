"""Test accuracy, model size, fit time and memory with default settings.

    python examples/benchmarks/accuracy.py                    # the three public Planetoid splits, 5 seeds
    python examples/benchmarks/accuracy.py cora --fresh 10    # 20 labels a class, drawn anew
    python examples/benchmarks/accuracy.py texas --splits 10  # a data set's official splits

Each fit runs in a process of its own, so that its time includes imports and its memory is its own.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from gdlearn import GDLClassifier, load_dataset
from gdlearn.readers import fresh_split


def run(name: str, seed: int, split: int, fresh: bool, validated: bool) -> list[float]:
    dataset = fresh_split(load_dataset(name), split) if fresh else load_dataset(name, split)
    started = time.perf_counter()
    model = GDLClassifier(random_state=seed).fit(dataset.graph, dataset.validation if validated else None)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    steps = model.summary_.steps
    return [
        100 * model.score(dataset.graph, dataset.test),
        len(model.rules_),
        sum(map(len, model.sets_.values())),
        sum(step.proved for step in steps),
        len(steps),
        seconds,
        peak,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=["cora", "citeseer", "pubmed"])
    draws = parser.add_mutually_exclusive_group()
    draws.add_argument("--seeds", type=int, default=5)
    draws.add_argument("--splits", type=int)
    draws.add_argument("--fresh", type=int)
    parser.add_argument("--no-validation", action="store_true")
    options = parser.parse_args()
    splits = options.splits or options.fresh
    # Fresh splits with seeds below 100 served to choose the defaults.
    first = 100 if options.fresh else 0
    runs = (
        [(0, first + each) for each in range(splits)]
        if splits
        else [(each, 0) for each in range(options.seeds)]
    )
    print("| Graph | Accuracy, % | Rules | Set members | Solver runs proved | Slowest fit, s | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for name in options.names:
            jobs = [
                pool.submit(run, name, *each, bool(options.fresh), not options.no_validation) for each in runs
            ]
            accuracy, rules, members, proved, steps, seconds, peak = np.array(
                [job.result() for job in jobs]
            ).T
            print(
                f"| {name} | {accuracy.mean():.1f} ± {accuracy.std():.1f} | {rules.mean():.0f} "
                f"| {members.mean():.0f} | {proved.sum():.0f} of {steps.sum():.0f} "
                f"| {seconds.max():.1f} | {peak.max():.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
