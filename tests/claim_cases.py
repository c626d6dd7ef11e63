"""Small random claims, and their truth by running the matcher on every graph that they cover."""

import json
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, combinations, permutations

import numpy as np

from gdlearn.checker import Judge
from gdlearn.graph import Graph
from gdlearn.language import core, lower, parse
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


def case_of(rules, graph, target=0, edges=(), rule=0):
    """A claim about one node under a model with single-node rules."""
    plan = lower(parse(f"gdl 1 resolution 0.001 {rules} default other"))
    nodes = {target, *chain.from_iterable(ends(graph, edge) for edge in edges)}
    embedding = (target,) * (rule < len(plan.rules))
    return Case(plan, graph, Claim(target, rule, embedding, frozenset(nodes), frozenset(edges)))


def rule_of(condition):
    return f"rule first 0.9 node x {condition} target node x"


def star(features, **options):
    size = len(next(iter(features.values())))
    return Graph.from_edges([(0, leaf) for leaf in range(1, size)], size, features, **options)


def exact_cases():
    """Claims that hold with no room at all, each with the same claim one last digit further."""
    small = star({"f": [0, 1, 0, 0]})
    wide = star({"f": [0, 2.0**70, 2.0**70 + 2**18, -3.5]})
    tiny = star({"f": [0, 1e-9, 2.675e-9, 1e-300]})
    hub = star({"f": [3] + [1, 2] * 10})
    for graph, edges, scale, condition, tight, beyond in [
        (small, [0], "", "agg(x, f, mean, [{}, ])", "0.333333", "0.333334"),
        (small, [0, 1, 2], "", "agg(x, mean({{f}}, self), mean, [, {}])", "0.166", "0.165"),
        (wide, [0, 1], "scale f 1", "agg(x, f, sum, [{}, ])", 2**71 + 2**18 - 3, 2**71 + 2**18 - 2),
        (wide, [0], "scale f 1", "agg(x, f, mean, [, {}])", 2**70 + 2**17, 2**70 + 2**17 - 1),
        (tiny, [0], "scale f 1e-12", "agg(x, f, max, [, {}])", "2.675e-9", "2.674e-9"),
        (hub, [], "scale f 1", "agg(x, f, mean, [{}, ], self)", "1", "2"),
        (hub, [], "", "agg(x, {{f > 1}}, mean, [{}, ], self)", "0.09", "0.091"),
    ]:
        scale = scale or "scale f 0.000001"
        yield [case_of(f"{scale} {rule_of(condition.format(b))}", graph, 0, edges) for b in (tight, beyond)]


def awkward_text_case():
    """Names that would break out of a comment or a string, and two that differ only after a NUL."""
    name, level = 'f"|\\\n(assert false) :- . %* é', "a\0b"
    graph = star({name: [level, level, "a\0c"]}, node_ids=["\n(assert false)\n:- .", "%*", "|\\"])
    member = f"{json.dumps(name)} = {json.dumps(level)}"
    return case_of(rule_of(f"agg(x, {{{member}}}, mean, [1, ], self)"), graph)


@cache
def topic_case(shape, depth):
    """A lead of nested means over seven sets of 30 words, on 20 optional edges, with the best bound that
    the checker can confirm."""
    pairs = {
        "star": [(0, leaf) for leaf in range(1, 21)],
        "spider": [(max(0, leaf - 10), leaf) for leaf in range(1, 21)],
        "tree": [((leaf - 1) // 4, leaf) for leaf in range(1, 21)],
        "clique": list(combinations(range(7), 2))[:20],
    }[shape]
    size = 1 + max(map(max, pairs))
    words = np.random.default_rng(1).random((size, 7, 30)) < np.array([0.07] + [0.03] * 6)[:, None]
    words[0, 0, :5] = True
    sets = [f"set s{c} = {{{', '.join(f'f{30 * c + word}' for word in range(30))}}}" for c in range(7)]
    header = f"{' '.join(sets)} siblings topics = {{{', '.join(f's{c}' for c in range(7))}}}"
    graph, term = (
        Graph.from_edges(pairs, size, words.reshape(size, -1)),
        "mean(" * depth + "s0" + ", self)" * depth,
    )

    def case(bound):
        return case_of(f"{header} {rule_of(f'lead(x, {term}, topics, [{bound}e-3, ])')}", graph)

    def unconfirmed(bound):
        plan, _, claim = case(bound)
        return Judge(plan, graph).verdict(claim).status != "valid"

    bounds = range(-4000, 8000)
    return case(bounds[bisect_left(bounds, True, key=unconfirmed) - 1])


NESTED_TERMS = (
    "lead(mean(mean(mean(first, self), self), self), topics)",
    "lead(mean(mean(first)), topics)",
    "lead(mean(ldist(a), self), labels)",
    "mean(mean(size))",
    "mean(sum(age) - mean(flag, self), in)",
    "sum(mean(first, self) - mean(second, self))",
    "mean(mean(age, self), self) - max(homo(colour), self)",
    "mean(min(size, within 2))",
    "count(mean(huge) - huge)",
    'mean(mean(edge.weight), via kind = "cites")',
)


@cache
def extreme_cases(seed):
    """Claims, each with its truth, that a term never passes one of its extremes, or never reaches it."""
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, 5, 6)
    sets = "set first = {flag, age > 1} set second = {word, size < 0} set third = {age < 7}"
    siblings = "siblings topics = {first, second, third} siblings labels = {given(a), given(b), given(c)}"
    rules = " ".join(f"rule a 0.5 node x <{term}: [0, ]> target node x" for term in NESTED_TERMS)
    plan = lower(parse(f"gdl 1 resolution 0.01 {sets} {siblings} {rules} default b"))
    node, edges = int(graph.sources[0]), frozenset(edge for edge in range(6) if rng.random() < 0.2)
    claim = Claim(node, 1, (), frozenset({node}).union(*(ends(graph, edge) for edge in edges)), edges)
    evaluators = [
        Evaluator(graph.subgraph(range(5), sorted(edges.union(extra))), plan.terms)
        for extra in subsets(set(range(6)) - edges)
    ]
    cases = []
    for rule in plan.rules:
        term = rule.conditions[0].term
        values = [int(each.values(term).numbers[node]) for each in evaluators if each.values(term).mask[node]]
        for gap, status in [(0, "false"), (1, "holds")] if values else []:
            for low, high in [(None, min(values) - gap), (max(values) + gap, None)]:
                rival = replace(rule, conditions=(core.Condition(0, term, low, high),))
                cases.append((Case(replace(plan, rules=(rival,)), graph, claim), status))
    return cases
