"""`gdlearn verify`."""

from pathlib import Path
from typing import Annotated

import typer

from gdlearn.cli.common import (
    EdgeTable,
    GraphSource,
    ModelFile,
    Split,
    Unknown,
    open_model_and_graph,
    progress_bars,
)
from gdlearn.cli.prove import Nodes, targets_named


def verify(
    model_file: ModelFile,
    source: GraphSource,
    proofs: Annotated[Path, typer.Option(metavar="FILE", help="Certificates from `gdlearn prove`.")],
    edges: EdgeTable = None,
    nodes: Nodes = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Labels from `gdlearn predict`, which must be the proved ones."),
    ] = None,
    second_opinion: Annotated[
        bool, typer.Option("--second-opinion", help="Also put each claim to Z3 and clingo. Slow.")
    ] = False,
    split: Split = None,
    unknown: Unknown = None,
) -> None:
    """Check certificates. Exit 0 if all are valid, 1 if not, and 2 on bad usage or input."""
    from gdlearn.api import proving

    model, graph = open_model_and_graph(model_file, source, edges, split, unknown)
    with progress_bars() as progress:
        report = proving.verify(
            model,
            graph,
            proofs,
            nodes=targets_named(graph, model.program_.target_kind, nodes),
            predictions=predictions,
            second_opinion=second_opinion,
            progress=progress,
        )
    print(report)
    if not report:
        raise typer.Exit(1)
