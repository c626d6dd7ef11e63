"""`gdlearn prove` and `gdlearn verify`, on tables whose ids a spreadsheet would take for formulas."""

import json
from pathlib import Path

import clingo
import pytest
import z3

from gdlearn.cli import main

INPUTS = ["model.gdl", "nodes.csv", "edges.csv"]
VERIFY = ["verify", *INPUTS, "--proofs", "proofs.jsonl"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that has a model, a graph, its labels and its proofs."""

    def command(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main(list(arguments))
        return exit_info.value.code, "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    Path("nodes.csv").write_text('id,age\n=ann,20\nbob,22\n"cy, jr",60\n007,70\n')
    Path("edges.csv").write_text('source,target\n=ann,bob\n=ann,"cy, jr"\n"cy, jr",007\n')
    Path("model.gdl").write_text(
        'gdl 1 rule "+young" 1 node x agg(x, age, min, [, 21]) target node x default old'
    )
    assert command("predict", *INPUTS, "-o", "labels.csv")[0] == 0
    assert command("prove", *INPUTS, "-o", "proofs.jsonl") == (
        0,
        "Wrote 4 certificates to proofs.jsonl; mean evidence 1.5 nodes.\n",
    )
    return command


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def test_proofs_and_labels_verify(run):
    status, output = run(*VERIFY, "--predictions", "labels.csv", "--second-opinion")
    assert (status, output.splitlines()[0]) == (0, "VALID: 4 of 4 nodes have a valid certificate.")
    assert "Second opinion of clingo: 4 hold" in output
    assert run("prove", *INPUTS) == (0, Path("proofs.jsonl").read_text())


def test_a_false_claim_is_shown_with_its_counterexample(run):
    edit("proofs.jsonl", '[["=ann", "bob", 0]]', "[]")
    status, output = run(*VERIFY)
    assert status == 1
    assert output.splitlines()[1:3] == [
        "  node 'bob', line 2: false: on the evidence alone, rule 1 does not match at the embedding",
        "    counterexample: nodes '=ann', 'bob'; edges none",
    ]


def test_a_subset_passes_only_when_it_is_asked_for(run):
    assert run("prove", *INPUTS, "--node", "007", "--node", "bob", "--minimal", "-o", "proofs.jsonl")[0] == 0
    assert [json.loads(line)["target"]["node"] for line in Path("proofs.jsonl").read_text().splitlines()] == [
        "007",
        "bob",
    ]
    status, output = run(*VERIFY)
    assert (status, output.splitlines()[1]) == (1, "  node '=ann': missing: it has no certificate")
    assert run(*VERIFY, "--node", "bob", "--node", "007", "--predictions", "labels.csv")[0] == 0


@pytest.mark.parametrize(
    ("table", "status", "message"),
    [
        ("Label;Node\nold;007\n+young;cy, jr\n\n+young;bob\nold;=ann\n", 0, "proved label to all 4"),
        (
            "node,label\nbob,old\n",
            1,
            "node 'bob', line 2: mislabelled: the predictions give 'old', but '+young'",
        ),
        ("node,label\nbob,'+young\n", 1, "node '007', line 4: mislabelled: the predictions give no label"),
        ("node,label\n007,old\n007,new\n", 1, "give 'new' and 'old', but 'old' is proved"),
        ("node,label\n7,old\n", 2, "labels.csv, row 2: the graph has no node '7'"),
        ("who,what\nbob,old\n", 2, "needs the columns node and label"),
    ],
)
def test_delivered_labels(run, table, status, message):
    Path("labels.csv").write_text(table)
    outcome = run(*VERIFY, "--predictions", "labels.csv")
    assert outcome[0] == status
    assert message in outcome[1]


def test_a_proofs_file_saved_on_windows_is_read_and_a_damaged_one_is_invalid(run):
    original = Path("proofs.jsonl").read_bytes()
    Path("proofs.jsonl").write_bytes(b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n"))
    assert run(*VERIFY)[0] == 0
    Path("proofs.jsonl").write_bytes(original[:-40] + b"\xff\x00")
    status, output = run(*VERIFY)
    assert status == 1
    assert "line 4: invalid: it is not readable JSON" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verify", *INPUTS, "--proofs", "absent.jsonl"], "cannot read the proofs absent.jsonl"),
        ([*VERIFY, "--node", "nobody"], "the graph has no node 'nobody'"),
        ([*VERIFY, "--predictions", "absent.csv"], "cannot read absent.csv"),
        (["prove", *INPUTS, "-o", "model.gdl"], "is one of the inputs"),
        (["prove", *INPUTS, "--export", "nodes.csv"], "cannot make the folder nodes.csv"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(run, arguments, message):
    status, output = run(*arguments)
    assert (status, len(output.splitlines())) == (2, 1)
    assert message in output


def test_exported_claims_are_unsatisfiable_in_plain_solvers(run):
    assert run("prove", *INPUTS, "-o", "proofs.jsonl", "--export", "claims")[0] == 0
    for line in range(1, 5):
        solver, control = z3.Solver(), clingo.Control()
        solver.from_file(f"claims/claim-{line}.smt2")
        control.load(f"claims/claim-{line}.lp")
        control.ground()
        assert (solver.check(), control.solve().unsatisfiable) == (z3.unsat, True)
