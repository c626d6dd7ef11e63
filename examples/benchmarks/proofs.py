"""Fit the default model, prove and verify every node, and measure Fidelity- and sparsity.

    python examples/benchmarks/proofs.py                       # Cora, Citeseer, Pubmed and Texas
    python examples/benchmarks/proofs.py --steps 3 BA-Shapes.npz

A graph is a data set's name or a file with a split. The exit status is 1 unless every node is verified
and Fidelity- is 0.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from gdlearn import GDLClassifier, GDLearnError, verify
from gdlearn.graph import UNKNOWN
from gdlearn.metrics import fidelity_minus, sparsity
from gdlearn.proofs import Prover
from gdlearn.readers import open_graph

COLUMNS = (
    *("Graph", "Rules", "Test accuracy", "Verified", "Fidelity-", "Sparsity on test nodes"),
    *("Median evidence", "Largest", "Prove (s)", "Verify (s)", "ms a node"),
)


def benchmark(source: str, seed: int, steps: int) -> bool:
    opened = open_graph(source)
    if opened.test is None:
        raise GDLearnError(f"{source} has no test nodes")
    graph = opened.graph
    model = GDLClassifier(random_state=seed).fit(graph, opened.validation)

    start = time.perf_counter()
    prover = Prover(model.program_, graph)
    claims = [prover.claim(row) for row in range(graph.n_nodes)]
    lines = [prover.certificate(claim).to_json() for claim in claims]
    proved = time.perf_counter()
    report = verify(model, graph, lines, predictions=model.predict(graph))
    verified = time.perf_counter()

    fidelity = fidelity_minus(prover.plan, graph, claims)
    tested = [claim for claim in claims if opened.test[claim.target] not in (UNKNOWN, None)]
    sizes = [len(claim.nodes) for claim in claims]
    print_row(
        Path(source).stem,
        len(model.rules_),
        f"{model.score(graph, opened.test):.1%}",
        f"{report.n_valid:,} of {graph.n_nodes:,}",
        f"{fidelity:g}",
        f"{sparsity(graph, tested, steps):.3f}",
        f"{statistics.median(sizes):g}",
        max(sizes),
        f"{proved - start:.1f}",
        f"{verified - proved:.1f}",
        f"{1000 * (verified - start) / graph.n_nodes:.2f}",
    )
    if not report:
        print(report, file=sys.stderr)
    return report.ok and fidelity == 0


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graphs", nargs="*", default=["cora", "citeseer", "pubmed", "texas"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=2, help="sparsity compares with the nodes this near")
    options = parser.parse_args()
    print_row(*COLUMNS)
    print_row("---", *["--:"] * (len(COLUMNS) - 1))
    try:
        outcomes = [benchmark(source, options.seed, options.steps) for source in options.graphs]
    except GDLearnError as error:
        parser.exit(2, f"error: {error}\n")
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
