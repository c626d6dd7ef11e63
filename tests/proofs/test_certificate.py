"""The format of certificates, and what their hashes bind."""

from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from gdlearn.checker import audit
from gdlearn.errors import InputError
from gdlearn.graph import Graph
from gdlearn.language import parse
from gdlearn.proofs import Certificate
from gdlearn.proofs.fingerprints import graph_sha256, model_sha256
from proof_cases import RISK, borrowers, certificates, proved_and_audited

# Users keep files like this one. Never regenerate it: if it fails, a change has broken theirs.
VERSION_1 = Path(__file__).with_name("version_1.jsonl").read_text(encoding="ascii").splitlines()
HUBS = parse("gdl 1 rule hub 1 node x <degree: [2, ]> target node x default leaf")


def test_the_saved_certificates_of_version_1_are_still_valid():
    assert audit(parse(RISK), borrowers(), VERSION_1).n_valid == 6
    dan = Certificate.from_json(VERSION_1[3])
    assert (dan.target, dan.label, dan.rule, dan.kind, dan.premises) == ("dan", "ask", 2, "bounds", ())
    assert (dan.embedding, dan.edges) == ((("x", "dan"), ("y", "eve")), (("dan", "eve", 4),))
    assert [Certificate.from_json(line).to_json() for line in VERSION_1] == VERSION_1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not a certificate"),
        ("[]", "not a certificate"),
        ('{"version": 1}', "lacks the field 'target'"),
        ('{"version": 7}', "has version 7; only 1 is known"),
    ],
)
def test_reading_what_is_not_a_certificate(line, message):
    with pytest.raises(InputError, match=message):
        Certificate.from_json(line)


def test_ids_of_any_type_come_back_and_stay_apart():
    ids = [1, "1", (1, "a"), 2.5, np.int64(7), 'line\nbreak "quoted"']
    graph = Graph.from_edges([(0, 1), (0, 2), (3, 4), (3, 5)], 6, node_ids=ids)
    proved, report = proved_and_audited(HUBS, graph)
    assert report
    assert [each.target for each in proved] == [1, "1", (1, "a"), "2.5", 7, ids[5]]
    assert [Certificate.from_json(each.to_json()) for each in proved] == proved


def test_ids_that_would_be_written_alike_are_refused():
    with pytest.raises(InputError, match=r"both be written '2\.5'"):
        certificates(HUBS, Graph.from_edges([], 2, node_ids=[2.5, "2.5"]))


def make_graph(**changes):
    parts = {"features": np.array([[0, 1.5], [np.nan, -0.0], [2, 0]]), "labels": [0, -1, 1]} | changes
    return Graph.from_edges(parts.pop("edges", [(0, 1), (1, 2)]), 3, **parts)


def test_the_hash_of_a_graph_ignores_how_it_is_stored():
    dense = make_graph().features.values
    forms = [sparse.csr_array(dense), dense.astype(np.float32), {"f1": dense[:, 1], "f0": dense[:, 0]}]
    assert {graph_sha256(make_graph(features=form)) for form in forms} == {graph_sha256(make_graph())}


def test_the_hash_of_a_graph_sees_all_its_content():
    changes = [
        {},
        {"features": [[0, 1.5], [0, 0], [2, 0]]},
        {"features": [[0, np.nextafter(1.5, 2)], [np.nan, 0], [2, 0]]},
        {"feature_names": ["f1", "f0"]},
        {"labels": [0, 1, 1]},
        {"labels": None},
        {"class_names": ["a", "b"]},
        {"edges": [(0, 1), (0, 2)]},
        {"directed": True},
        {"node_ids": ["0", "1", "2"]},
        {"edge_features": {"kind": ["a", "b"]}},
        {"edge_features": {"kind": ["a", "c"]}},
        {"graph_index": [0, 0, 0]},
    ]
    graphs = [make_graph(**change) for change in changes]
    assert len(set(map(graph_sha256, graphs))) == len(changes)
    # The checker works the hash out by itself.
    assert all(proved_and_audited(HUBS, graph)[1] for graph in graphs)


def test_the_hash_of_a_model_ignores_layout_and_comments_only():
    original = model_sha256(parse(RISK))
    assert model_sha256(parse(RISK.replace(" node", "  # a comment\n node"))) == original
    assert model_sha256(parse(RISK.replace("1.2", "1.21"))) != original
