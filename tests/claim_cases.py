"""Small random claims, and their truth by running the matcher on every graph that they cover."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, combinations, permutations

import numpy as np

from gdlearn.graph import Graph
from gdlearn.language import core, lower
from gdlearn.matcher import Evaluator, winning_rules
from gdlearn.matcher.decisions import candidates, match_rule
from gdlearn.proofs.claim import Claim
from generators import pick, random_graph, random_program


@dataclass(frozen=True)
class Case:
    plan: core.Plan
    graph: Graph
    claim: Claim

    def __iter__(self):
        return iter((self.plan, self.graph, self.claim))

    def with_evidence(self, nodes, edges):
        return replace(self, claim=replace(self.claim, nodes=frozenset(nodes), edges=frozenset(edges)))

    def holds(self):
        return all(self.upheld(nodes, edges) for nodes, edges in self.covered_graphs())

    def covered_graphs(self):
        graph, claim = self.graph, self.claim
        for extra_nodes in subsets(set(range(graph.n_nodes)) - claim.nodes):
            nodes = claim.nodes.union(extra_nodes)
            inside = {edge for edge in range(graph.n_edges) if nodes.issuperset(ends(graph, edge))}
            for extra_edges in subsets(inside - claim.edges):
                yield nodes, claim.edges.union(extra_edges)

    def is_counterexample(self, decision):
        nodes, edges = decision.nodes, decision.edges
        return (
            nodes >= self.claim.nodes
            and edges >= self.claim.edges
            and all(nodes.issuperset(ends(self.graph, edge)) for edge in edges)
            and not self.upheld(nodes, edges)
        )

    def upheld(self, nodes, edges):
        plan, claim = self.plan, self.claim
        nodes, edges = sorted(nodes), sorted(edges)
        rows = {"node": nodes, "edge": edges, "graph": range(self.graph.n_graphs)}[plan.target_kind]
        if claim.target not in rows or not set(claim.embedding) <= set(nodes):
            return False
        target, evaluator = rows.index(claim.target), Evaluator(self.graph.subgraph(nodes, edges), plan.terms)
        label = plan.default
        if claim.rule < len(plan.rules):
            label, embedding = plan.rules[claim.rule].label, [nodes.index(node) for node in claim.embedding]
            if not matches_at(evaluator, plan.rules[claim.rule], target, embedding):
                return False
        rivals = (rule for rule in plan.rules[: claim.rule] if rule.label != label)
        return not any(match_rule(evaluator, rule)[target : target + 1].any() for rule in rivals)


@cache
def random_case(seed):
    """The winning rule of some target, with random evidence. It may be true or false."""
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, 5, 6)
    plan = lower(random_program(rng, pick(rng, ["node", "node", "node", "edge", "graph"]), graph))
    winners = winning_rules(plan, graph)
    # A late rule has the most rivals, but the default has nothing of its own to uphold.
    by_rule = np.flatnonzero(winners == pick(rng, sorted(set(winners.tolist()))[-2:]))
    target = int(pick(rng, by_rule))
    rule, embedding = int(winners[target]), ()
    if rule < len(plan.rules):
        evaluator, winner = Evaluator(graph, plan.terms), plan.rules[rule]
        orders = permutations(range(graph.n_nodes), winner.n_nodes)
        embedding = next(order for order in orders if matches_at(evaluator, winner, target, order))
    share = pick(rng, [0.1, 0.3, 0.6])
    edges = {edge for edge in range(graph.n_edges) if rng.random() < share}
    edges |= {target} if plan.target_kind == "edge" else set()
    nodes = {*embedding, *chain.from_iterable(ends(graph, edge) for edge in edges)}
    nodes |= {target} if plan.target_kind == "node" else set()
    return Case(plan, graph, Claim(target, rule, embedding, frozenset(nodes), frozenset(edges)))


@cache
def truth(seed):
    return "holds" if random_case(seed).holds() else "false"


def matches_at(evaluator, rule, target, embedding):
    """Whether the rule matches with each node variable bound as given."""
    graph = evaluator.graph
    if not all(allowed[node] for allowed, node in zip(candidates(evaluator, rule), embedding, strict=True)):
        return False
    # A column of row numbers pins each variable of the bare pattern to its node.
    numbered = Graph.from_edges(
        np.column_stack([graph.sources, graph.targets]),
        graph.n_nodes,
        {"row": np.arange(graph.n_nodes)},
        directed=graph.directed,
        edge_features=graph.edge_features,
        graph_index=graph.graph_index,
    )
    pins = tuple(core.Condition(variable, 0, node, node) for variable, node in enumerate(embedding))
    matched = match_rule(Evaluator(numbered, [core.Reading("row", 1, 0)]), replace(rule, conditions=pins))
    return bool(matched[target : target + 1].any())


def ends(graph, edge):
    return int(graph.sources[edge]), int(graph.targets[edge])


def subsets(items):
    return chain.from_iterable(combinations(sorted(items), size) for size in range(len(items) + 1))
