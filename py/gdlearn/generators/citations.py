"""A citation network whose papers need both their words and their neighbours to be labelled well."""

import numpy as np
from scipy import sparse

from gdlearn.arrays import Array
from gdlearn.graph import Graph

TOPICS = {
    "Astronomy": "galaxy orbit telescope nebula comet quasar redshift supernova",
    "Genetics": "gene allele genome mutation chromosome protein enzyme heredity",
    "Economics": "market inflation tariff wage auction monopoly credit demand",
}
COMMON_WORDS = "model data result method analysis evidence theory survey sample effect growth structure"
OWN_WORD, OTHER_WORD, COMMON_WORD = 0.2, 0.05, 0.3
CITATIONS, SAME_TOPIC = 2, 0.85


def citation_network(papers: int = 900, labels_per_topic: int = 10, seed: int = 0) -> tuple[Graph, Array]:
    """Return a graph that shows a few labels, and every paper's true topic.

    >>> citation_network(papers=90)[0].classes
    ('Astronomy', 'Economics', 'Genetics')
    """
    random = np.random.default_rng(seed)
    topic = np.arange(papers) % len(TOPICS)
    words = [(word, position) for position, text in enumerate(TOPICS.values()) for word in text.split()]
    words += [(word, -1) for word in COMMON_WORDS.split()]
    home = np.array([position for _, position in words])
    chance = np.where(home < 0, COMMON_WORD, np.where(home == topic[:, None], OWN_WORD, OTHER_WORD))
    citing = np.repeat(np.arange(papers), CITATIONS)
    cited = random.integers(papers, size=len(citing))
    alike = (cited - topic[cited] + topic[citing]) % (papers - papers % len(TOPICS))
    cited = np.where(random.random(len(citing)) < SAME_TOPIC, alike, cited)
    truth = np.array(list(TOPICS), dtype=object)[topic]
    graph = Graph.from_edges(
        np.unique(np.sort(np.column_stack([citing, cited])[citing != cited]), axis=0),
        papers,
        sparse.csr_array(random.random(chance.shape) < chance),
        [label if row < labels_per_topic * len(TOPICS) else None for row, label in enumerate(truth)],
        node_ids=[f"paper-{row}" for row in range(papers)],
        feature_names=[word for word, _ in words],
    )
    return graph, truth
