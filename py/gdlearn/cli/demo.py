"""`gdlearn demo`."""

from gdlearn.cli.common import progress_bars


def demo() -> None:
    """Learn and explain a small generated citation network. Needs no data."""
    from gdlearn.api.classifier import GDLClassifier
    from gdlearn.generators import citation_network
    from gdlearn.graph import UNKNOWN

    graph, truth = citation_network()
    unlabelled = graph.label_codes == UNKNOWN
    print(f"A generated citation network, with words as features: {graph!r}")
    print("Learning at most 4 rules of one condition, so that the program fits on a screen.\n")
    with progress_bars() as progress:
        model = GDLClassifier(max_rules=4, max_conditions=1, max_members=8).fit(graph, progress=progress)
    print(model.to_text())
    print(model.summary_)
    right = (model.predict(graph) == truth)[unlabelled]
    print(f"Accuracy on the {len(right)} papers whose topic was hidden: {right.mean():.1%}\n")
    winners = model.apply(graph)
    busiest = max(range(len(model.rules_)), key=lambda rule: (winners == rule).sum())
    example = (unlabelled & (winners == busiest)).argmax()
    print(model.explain(graph, graph.node_ids[example]))
