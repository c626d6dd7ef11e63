"""`gdlearn predict`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gdlearn.cli.common import (
    EdgeTable,
    GraphSource,
    ModelFile,
    Output,
    Split,
    Unknown,
    check_output,
    note,
    open_model_and_graph,
    output_stream,
)
from gdlearn.spreadsheets import write_table

if TYPE_CHECKING:
    from gdlearn.graph import Graph


def predict(
    model_file: ModelFile,
    source: GraphSource,
    edges: EdgeTable = None,
    output: Output = None,
    split: Split = None,
    unknown: Unknown = None,
) -> None:
    """Label every node, as CSV: node, label, probability, rule."""
    check_output(output, model_file, source, edges)
    model, graph = open_model_and_graph(model_file, source, edges, split, unknown)
    program = model.program_
    names = [*range(1, len(program.rules) + 1), "default"]
    chances = [f"{chance:.3f}" for chance in model.rule_probabilities_.max(axis=1)]
    answers = list(zip(program.outcomes, chances, names, strict=True))
    winners = model.apply(graph).tolist()
    header, targets = _targets(graph, program.target_kind)
    with output_stream(output) as stream:
        rows = ((*target, *answers[winner]) for target, winner in zip(targets, winners, strict=True))
        write_table(stream, [*header, "label", "probability", "rule"], rows)
    if output is not None:
        note(f"Wrote {len(winners):,} label{'s' * (len(winners) != 1)} to {output}.")


def _targets(graph: "Graph", kind: str) -> tuple[list[str], Sequence[tuple[object, ...]]]:
    ids = graph.node_ids
    if kind == "edge":
        ends = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
        return ["edge", "source", "target"], [(row, ids[a], ids[b]) for row, (a, b) in enumerate(ends)]
    return [kind], [(each,) for each in (ids if kind == "node" else range(graph.n_graphs))]
