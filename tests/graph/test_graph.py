import pickle

import numpy as np
import pytest
from scipy import sparse

from gdlearn import Graph, InputError

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def edges_of(graph):
    return list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))


@pytest.mark.parametrize(
    "form", [np.array, sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse.dok_array]
)
def test_a_symmetric_matrix_is_undirected_with_each_edge_once(form):
    graph = Graph(form(PATH))
    assert (graph.directed, edges_of(graph), graph.labels) == (False, [(0, 1), (1, 2)], None)


def test_any_other_matrix_is_directed_unless_the_user_says_otherwise():
    matrix = [[0, 2, 0], [5, 0, 0], [0, -3, 7]]
    assert edges_of(Graph(matrix)) == [(0, 1), (1, 0), (2, 1), (2, 2)]
    undirected = Graph(matrix, directed=False)
    assert edges_of(undirected) == [(0, 1), (1, 2), (2, 2)]
    assert undirected.edge_features.column("weight").tolist() == [5, -3, 7]


def test_a_stored_zero_is_no_edge():
    assert Graph(sparse.csr_array(([0.0], ([0], [1])), shape=(2, 2))).n_edges == 0


def test_inputs_are_copied():
    features, labels = np.ones((3, 1)), np.array([0, 1, -1])
    graph = Graph(PATH, features, labels)
    features[:], labels[:] = 9, 0
    assert (graph.features.column("f0").tolist(), graph.labels.tolist()) == ([1, 1, 1], [0, 1, -1])


@pytest.mark.parametrize(
    ("labels", "classes", "back"),
    [
        ([5, -1, 9], (5, 9), [5, -1, 9]),
        ([1.0, np.nan, 0.0], (0, 1), [1, -1, 0]),
        ([True, False, True], (0, 1), [1, 0, 1]),
        (np.array([1, 0, 1], dtype=np.uint8), (0, 1), [1, 0, 1]),
        ([2, None, 0], (0, 2), [2, -1, 0]),
        (["b", None, "a"], ("a", "b"), ["b", None, "a"]),
        (["b", np.nan, ""], ("b",), ["b", None, None]),
        (["b", -1, "-1"], ("-1", "b"), ["b", None, "-1"]),
    ],
)
def test_labels_come_back_as_they_were_given(labels, classes, back):
    graph = Graph(PATH, None, labels)
    assert (graph.classes, graph.labels.tolist()) == (classes, back)


def test_text_columns_are_categories_with_missing_values():
    table = Graph(PATH, {"housing": ["rent", None, "own"], "age": [1, None, 3]}).features
    assert table.categories == {"housing": ("own", "rent")}
    np.testing.assert_array_equal(table.values, [[1, 1], [np.nan, np.nan], [0, 3]])


def test_a_subgraph_keeps_ids_features_and_labels():
    graph = Graph(PATH, sparse.csr_array([[1], [2], [3]]), ["a", None, "b"], node_ids="xyz")
    part = pickle.loads(pickle.dumps(graph.subgraph([2, 1])))
    assert (part.node_ids, edges_of(part), part.labels.tolist()) == (("z", "y"), [(1, 0)], ["b", None])
    assert part.features.column("f0").tolist() == [3, 2]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Graph(np.ones((2, 3))), r"must be square, not shape \(2, 3\)"),
        (lambda: Graph("cora"), "must be a matrix of numbers, not str"),
        (lambda: Graph([[0, np.nan], [0, 0]]), "holds NaN"),
        (lambda: Graph(PATH, np.ones((2, 1))), "has 2 rows, but the graph needs 3"),
        (lambda: Graph(PATH, np.ones(3)), "must have 2 dimensions"),
        (lambda: Graph(PATH, [[1], [1, 2], [3]]), "differ in length"),
        (lambda: Graph(PATH, [["a"], ["b"], ["c"]]), "pass text as a mapping"),
        (lambda: Graph(PATH, np.ones((3, 1), dtype=complex)), "real numbers"),
        (lambda: Graph(PATH, {"a": [1, np.inf, 2]}), "'a' holds an infinite value"),
        (lambda: Graph(PATH, np.ones((3, 2)), feature_names=["a", "a"]), "'a' is used more than once"),
        (lambda: Graph(PATH, np.ones((3, 2)), feature_names=["a"]), "1 feature names for 2 columns"),
        (lambda: Graph(PATH, None, [0, 1]), r"shape \(2,\), but the graph has 3 nodes"),
        (lambda: Graph(PATH, None, [0, 1, -2]), "include -2"),
        (lambda: Graph(PATH, None, [0, 0.5, 1]), "include 0.5"),
        (lambda: Graph(PATH, None, [0, 1, 2], class_names=["a", "b"]), "there are 2 class names"),
        (lambda: Graph(PATH, node_ids=[1, 2, 1]), "node id 1 is used more than once"),
        (lambda: Graph.from_edges([(0, 3)], 3), "ends at row 3, but the graph has 3 nodes"),
        (lambda: Graph.from_edges([(0, 1)], 2, graph_index=[0, 1]), "two different graphs"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(InputError, match=message):
        build()
