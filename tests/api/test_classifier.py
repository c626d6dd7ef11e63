import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.utils.validation import check_is_fitted

from gdlearn import GDLClassifier, Graph, InputError, LimitError, ModelError, NotFittedError
from gdlearn.generators import citation_network

GRAPH, TRUTH = citation_network(papers=300)
EDGES = np.column_stack([GRAPH.sources, GRAPH.targets])
NAMES = GRAPH.features.names
VALIDATION = np.where(np.arange(300) >= 200, TRUTH, None)


@pytest.fixture(scope="module")
def model():
    return GDLClassifier().fit(GRAPH, VALIDATION)


def test_a_saved_model_is_the_same_model(model, tmp_path):
    model.save(tmp_path / "model.gdl")
    loaded = GDLClassifier.load(tmp_path / "model.gdl")
    assert loaded.to_text() == model.to_text()
    assert (loaded.rules_, loaded.sets_) == (model.rules_, model.sets_)
    np.testing.assert_array_equal(loaded.predict_proba(GRAPH), model.predict_proba(GRAPH))


def test_a_model_in_format_1_keeps_its_labels():
    folder = Path(__file__).parent
    saved = GDLClassifier.load(folder / "format_1.gdl")
    graph = Graph.from_edges(
        [(0, 1), (1, 2), (3, 4)],
        6,
        {"gene": [1, 1, 0, 0, 0, 0], "orbit": [0, 0, 0, 1, 0, 0], "age": [1, 1, 1, 30.04, 20, 1]},
        [None, None, None, None, "old stars", None],
    )
    assert saved.predict(graph).tolist() == ["Genetics"] * 3 + ["old stars", "old stars", "other"]
    assert saved.predict_proba(graph)[0].tolist() == [0.9, 0.1, 0]


def test_renumbering_nodes_and_columns_changes_no_label(model):
    order = np.random.default_rng(0).permutation(300)
    features = GRAPH.features.values.toarray()[order, ::-1]
    shuffled = Graph.from_edges(
        np.argsort(order)[EDGES], 300, features, GRAPH.labels[order], feature_names=NAMES[::-1]
    )
    assert model.predict(shuffled).tolist() == model.predict(GRAPH)[order].tolist()


def test_one_seed_gives_one_model_whether_features_are_dense_or_sparse(model):
    dense = Graph.from_edges(EDGES, 300, GRAPH.features.values.toarray(), GRAPH.labels, feature_names=NAMES)
    assert GDLClassifier().fit(dense, VALIDATION).to_text() == model.to_text()


def test_probabilities_agree_with_labels(model):
    probabilities = model.predict_proba(GRAPH)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert model.classes_[probabilities.argmax(axis=1)].tolist() == model.predict(GRAPH).tolist()


def test_the_summary_counts_true_labels(model):
    predicted, summary = model.predict(GRAPH), model.summary_
    assert (summary.given.right, summary.given.total) == ((predicted[:30] == TRUTH[:30]).sum(), 30)
    assert (summary.validation.right, summary.validation.total) == (
        (predicted[200:] == TRUTH[200:]).sum(),
        100,
    )
    assert [record.nodes for record in summary.records] == np.bincount(model.apply(GRAPH)).tolist()
    assert {step.kind for step in summary.steps} == {"conjunction", "intervals", "list"}
    assert not summary.time_limit_reached


def test_validation_labels_are_never_targets():
    # Each node has a word that only its twin shares, so only its own label could tell its class.
    twins = np.repeat(np.arange(20) % 2, 2)
    features = np.repeat(np.eye(20), 2, axis=0)
    graph = Graph.from_edges([], 40, features, np.where(np.arange(40) < 20, twins, -1))
    predicted = GDLClassifier().fit(graph, np.where(np.arange(40) < 20, -1, twins)).predict(graph)
    assert len(set(predicted[20:])) == 1


def test_numbered_labels_go_with_class_names():
    codes = np.unique(TRUTH, return_inverse=True)[1]
    given, held_out = np.where(np.arange(300) < 30, codes, -1), np.where(np.arange(300) >= 200, codes, -1)
    graph = Graph.from_edges(EDGES, 300, GRAPH.features, given, class_names=GRAPH.classes)
    model = GDLClassifier().fit(graph, held_out)
    assert (
        model.score(graph, codes) == model.score(graph, TRUTH) == (model.predict(graph) == TRUTH).mean() > 0.9
    )


@pytest.mark.parametrize("exact", [False, True])
def test_plain_solvers_reach_the_reported_optima(model, tmp_path, exact):
    if exact:
        model = GDLClassifier(exact=True).fit(
            Graph.from_edges([(0, 1)], 8, np.arange(8)[:, None], [0, 0, 1, 1] * 2)
        )
    paths = model.summary_.export_problems(tmp_path / "problems")
    assert len(paths) == len(model.summary_.steps) > 0
    for step, path in zip(model.summary_.steps, paths, strict=True):
        z3 = [Path(sys.executable).with_name("z3")]
        command = z3 if path.suffix == ".smt2" else [sys.executable, "-m", "clingo"]
        run = subprocess.run([*command, path], capture_output=True, text=True, check=False)
        assert step.proved
        assert run.stderr == ""
        assert run.stdout.startswith("sat") or "OPTIMUM FOUND" in run.stdout
        assert int(re.findall(r"(?:\(cost|Optimization :) (\d+)", run.stdout)[-1]) == step.cost


def test_scikit_learn_conventions(model):
    fresh = clone(GDLClassifier(max_rules=5).set_params(random_state=3))
    assert (fresh.get_params()["max_rules"], fresh.random_state, is_classifier(fresh)) == (5, 3, True)
    assert repr(fresh).startswith("GDLClassifier(max_rules=5")
    assert not hasattr(fresh, "rules_")
    with pytest.raises(NotFittedError, match="call fit or load first"):
        fresh.predict(GRAPH)
    check_is_fitted(model)
    assert pickle.loads(pickle.dumps(model)).predict(GRAPH).tolist() == model.predict(GRAPH).tolist()


@pytest.mark.parametrize(
    ("labels", "validation", "message"),
    [
        (None, None, "no labels to learn from"),
        ([-1] * 300, None, "every node's label is unknown"),
        (["a"] + [None] * 299, None, "every given label is 'a'"),
        (GRAPH.labels, [0, 1], r"validation labels have shape \(2,\)"),
        (GRAPH.labels, TRUTH, "'paper-0' has both a given and a validation label"),
        (GRAPH.labels, [None] * 299 + ["Law"], "such as 'Law', share no class"),
    ],
)
def test_bad_labels_name_their_cause(labels, validation, message):
    with pytest.raises(InputError, match=message):
        GDLClassifier().fit(GRAPH.with_labels(labels), validation)


def test_too_many_classes_are_refused():
    with pytest.raises(LimitError, match="300 classes"):
        GDLClassifier().fit(GRAPH.with_labels(np.arange(300)))


@pytest.mark.parametrize(
    "setting",
    [{"max_rules": 0}, {"max_conditions": 1.5}, {"max_members": None}, {"time_limit": float("nan")}],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))} must be"):
        GDLClassifier(**setting).fit(GRAPH)


def test_a_graph_that_does_not_fit_the_model_is_refused(model):
    with pytest.raises(InputError, match=r"the model needs the feature '\w+', which the graph lacks"):
        model.predict(Graph.from_edges(EDGES, 300, None, GRAPH.labels))
    with pytest.raises(InputError, match=r"expected a gdlearn\.Graph, not ndarray"):
        model.predict(np.eye(3))


def test_a_damaged_file_is_named(model, tmp_path):
    path = tmp_path / "model.gdl"
    path.write_text(model.to_text().partition("default")[0])
    with pytest.raises(ModelError, match=r"model\.gdl, line \d+, column \d+: the text stops early"):
        GDLClassifier.load(path)
    path.write_bytes(pickle.dumps(model))
    with pytest.raises(InputError, match="is not UTF-8 text"):
        GDLClassifier.load(path)
