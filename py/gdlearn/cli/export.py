"""`gdlearn export`."""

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


def export(
    model_file: ModelFile,
    source: GraphSource,
    edges: EdgeTable = None,
    output: Output = None,
    split: Split = None,
    unknown: Unknown = None,
) -> None:
    """Write a model and a graph as one ASP program, from which plain clingo derives every label."""
    from gdlearn.asp.semantics import export_program
    from gdlearn.language import lower

    check_output(output, model_file, source, edges)
    model, graph = open_model_and_graph(model_file, source, edges, split, unknown)
    text = export_program(lower(model.program_), graph)
    with output_stream(output) as stream:
        stream.write(text)
    if output is not None:
        note(f"Wrote {output}. Run it with clingo to see the labels.")
