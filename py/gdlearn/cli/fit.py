"""`gdlearn fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gdlearn.cli.common import EdgeTable, GraphSource, Split, Unknown, check_output, note, progress_bars
from gdlearn.errors import InputError

if TYPE_CHECKING:
    from gdlearn.api.classifier import GDLClassifier


def _column(flag: str, text: str) -> object:
    return typer.Option(flag, metavar="COLUMN", help=text)


def fit(
    source: GraphSource,
    edges: EdgeTable = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save the model. [default: print it]"),
    ] = None,
    label: Annotated[str | None, _column("--label", "The column of labels.")] = None,
    unknown: Unknown = None,
    directed: Annotated[
        bool | None,
        typer.Option("--directed/--undirected", help="[default: as the file says, or undirected]"),
    ] = None,
    id_column: Annotated[str | None, _column("--id", "The column of node ids.")] = None,
    source_column: Annotated[str | None, _column("--source", "The column where edges start.")] = None,
    target_column: Annotated[str | None, _column("--target", "The column where edges end.")] = None,
    ignore: Annotated[list[str] | None, _column("--ignore", "A column to leave out.")] = None,
    split: Split = None,
    seed: Annotated[int, typer.Option(help="One seed gives one model.")] = 0,
    max_rules: Annotated[int | None, typer.Option(help="[default: 32, or 4 a class if that is more]")] = None,
    max_conditions: Annotated[int | None, typer.Option(help="Conditions a rule. [default: 4]")] = None,
    max_members: Annotated[int, typer.Option(help="Members a set.")] = 30,
    max_steps: Annotated[int, typer.Option(help="How many edges away a term may look.")] = 3,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop learning then, with the best model so far.")
    ] = None,
    exact: Annotated[
        bool,
        typer.Option(
            "--exact", help="Search all programs of 3 rules of 2 conditions, or as limited. Small graphs."
        ),
    ] = False,
    export_problems: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the solvers' problems as .lp and .smt2 files.")
    ] = None,
) -> None:
    """Learn a program from a graph's given labels."""
    from gdlearn.api.classifier import GDLClassifier
    from gdlearn.readers import open_graph

    check_output(output, source, edges)
    model = GDLClassifier(
        max_rules=max_rules,
        max_conditions=max_conditions,
        max_members=max_members,
        max_steps=max_steps,
        exact=exact,
        time_limit=time_limit,
        random_state=seed,
    )
    model.validate()
    opened = open_graph(
        source,
        edges,
        split=split,
        label=label,
        unknown=unknown or (),
        directed=directed,
        id_column=id_column,
        source_column=source_column,
        target_column=target_column,
        ignore=ignore or (),
    )
    if opened.graph.label_codes is None:
        raise InputError(f"{source} gives no labels to learn from; name their column with --label")
    with progress_bars() as progress:
        model.fit(opened.graph, opened.validation, progress=progress)
    problems = [] if export_problems is None else model.summary_.export_problems(export_problems)
    if output is None:
        print(model.to_text())
    else:
        model.save(output)
    report = note if output is None else print
    report("\n".join([*opened.notes, repr(opened.graph), "", rule_table(model), "", str(model.summary_)]))
    if opened.test is not None:
        accuracy = model.score(opened.graph, opened.test)
        report(f"Accuracy on the test labels, which learning never saw: {accuracy:.1%}")
    if export_problems is not None:
        report(f"Wrote {len(problems)} problems to {export_problems}.")
    if output is not None:
        report(f"Saved the model as {output}.")


def rule_table(model: "GDLClassifier") -> str:
    """Each rule's precision on true labels, with the counts."""
    from gdlearn.language.printer import format_label

    summary = model.summary_
    rows = [
        ["rule", "class", "nodes", "right on given labels (searched)", "on validation labels (not searched)"]
    ]
    names = [*map(str, range(1, len(model.rules_) + 1)), "default"]
    for name, label, record in zip(names, model.program_.outcomes, summary.records, strict=True):
        rows.append(
            [name, format_label(label), f"{record.nodes:,}", str(record.given), str(record.validation)]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][
        : 5 if summary.validation.total else 4
    ]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
