"""Fit, predict and explain beside PyTorch Geometric's GCN and GNNExplainer, in one run.

    pip install ".[peers]" && python examples/benchmarks/against_gcn.py

The GCN has 2 layers and 16 hidden units, and trains for 200 epochs with evaluation on the validation labels.
It drops out only hidden units: dropping inputs too would make it several times slower.
Times are medians, with imports and loading left out on both sides.
"""

import copy
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import GCNConv
from torch_geometric.utils import k_hop_subgraph, remove_self_loops, to_undirected

from gdlearn import GDLClassifier, load_dataset

FITS, PREDICTIONS, EXPLAINED, PEER_EXPLAINED = 3, 30, 1000, 10


class GCN(torch.nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.first, self.second = GCNConv(features, 16), GCNConv(16, classes)

    def forward(self, x: torch.Tensor, edge_index: torch.Tensor) -> torch.Tensor:
        hidden = torch.nn.functional.dropout(self.first(x, edge_index).relu(), 0.5, self.training)
        return self.second(hidden, edge_index)


def train(x: torch.Tensor, edges: torch.Tensor, given: torch.Tensor, validation: torch.Tensor) -> GCN:
    network = GCN(x.shape[1], int(given.max()) + 1)
    optimiser = torch.optim.Adam(network.parameters(), lr=0.01, weight_decay=5e-4)
    best = (-1, network)
    for _ in range(200):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network.train()(x, edges), given, ignore_index=-1).backward()
        optimiser.step()
        if (right := int((forward(network, x, edges) == validation).sum())) > best[0]:
            best = (right, copy.deepcopy(network))
    return best[1]


@torch.no_grad()
def forward(network: GCN, x: torch.Tensor, edges: torch.Tensor) -> torch.Tensor:
    return network.eval()(x, edges).argmax(dim=1)


def timed(work: Callable[[], object], repeats: int) -> tuple[float, list]:
    seconds, results = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        results.append(work())
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), results


def peer_explains(network: GCN, x: torch.Tensor, edges: torch.Tensor, node: int) -> None:
    explainer = Explainer(
        network,
        GNNExplainer(epochs=100),
        "model",
        {"mode": "multiclass_classification", "task_level": "node", "return_type": "raw"},
        node_mask_type="attributes",
        edge_mask_type="object",
    )
    nodes, inside, position, _ = k_hop_subgraph(node, 3, edges, relabel_nodes=True, num_nodes=len(x))
    explainer(x[nodes], inside, index=int(position))


def compare(name: str) -> None:
    dataset = load_dataset(name)
    graph, tested = dataset.graph, np.flatnonzero(dataset.test >= 0)
    x = torch.nn.functional.normalize(torch.tensor(graph.features.values.toarray(), dtype=torch.float32), p=1)
    edges = to_undirected(remove_self_loops(torch.tensor(np.array([graph.sources, graph.targets])).long())[0])
    torch.manual_seed(0)
    labels = torch.tensor(graph.labels), torch.tensor(dataset.validation)
    peer_fit, networks = timed(lambda: train(x, edges, *labels), FITS)
    own_fit, (model, *_) = timed(lambda: GDLClassifier().fit(graph, dataset.validation), FITS)
    peer_predict, _ = timed(lambda: forward(networks[0], x, edges), PREDICTIONS)
    own_predict, _ = timed(lambda: model.predict(graph), PREDICTIONS)
    peer_explain, _ = timed(
        lambda: [peer_explains(networks[0], x, edges, int(v)) for v in tested[:PEER_EXPLAINED]], 1
    )
    own_explain, _ = timed(lambda: [model.explain(graph, int(v)).certificate for v in tested[:EXPLAINED]], 1)
    peer_accuracy = np.mean(
        [(forward(each, x, edges).numpy() == dataset.test)[tested].mean() for each in networks]
    )
    own_accuracy = model.score(graph, dataset.test)
    print(f"| {name} | accuracy, % | {100 * own_accuracy:.1f} | {100 * peer_accuracy:.1f} | |")
    for work, own, peer in [
        ("fit, s", own_fit, peer_fit),
        ("predict all nodes, ms", 1000 * own_predict, 1000 * peer_predict),
        ("explain a node, ms", 1000 * own_explain / EXPLAINED, 1000 * peer_explain / PEER_EXPLAINED),
    ]:
        print(f"| | {work} | {own:.2f} | {peer:.2f} | {peer / own:.1f} |", flush=True)


if __name__ == "__main__":
    print("| Graph | Work | gdlearn | Peer | Times faster |\n|---|---|--:|--:|--:|")
    for each in sys.argv[1:] or ["cora", "citeseer", "pubmed"]:
        compare(each)
