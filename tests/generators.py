"""Seeded random graphs, and random programs over the whole language that read their columns."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
from scipy import sparse

from gdlearn.graph import Graph, Table
from gdlearn.language import syntax
from reference import Reference

CLASSES = ("a", "b", "c")
NODE_NUMBERS = {
    "age": [0, 1, 2, 3, 7],
    "size": [-1.5, -0.25, 0, 0.1, 0.3, 2.675],
    "flag": [0, 1],
    "word": [0, 0, 1],
    "tiny": [-1e-9, 0, 1e-9, 2.5e-9],
    "huge": [1e15, 1e15 + 1, 1e15 + 2.5, -1e15],
}
NODE_CATEGORIES = {"colour": ["blue", "green", "red"]}
EDGE_NUMBERS = {"weight": [-1, 0, 0.5, 1, 2]}
EDGE_CATEGORIES = {"kind": ["cites", "likes"]}
SCALES = (
    syntax.Scale("age", Decimal(1), Decimal(2)),
    syntax.Scale("size", Decimal("0.1"), Decimal(-1)),
    syntax.Scale("flag", Decimal("0.01")),
    syntax.Scale("tiny", Decimal("1e-12")),
    syntax.Scale("huge", Decimal(1), Decimal("1e15")),
    syntax.Scale("weight", Decimal("0.1"), Decimal(1), of_edges=True),
)
OPERATORS = ("mean", "mean", "mean", "sum", "sum", "max", "min", "count")
COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")


def random_graph(rng, n_nodes, n_edges, *, directed=None):
    """Any of: self loops, parallel edges, isolated nodes, missing values, sparse features, a collection."""
    collection = n_nodes > 3 and rng.random() < 0.2
    graph_of = rng.permutation(np.arange(n_nodes) % 2) if collection else np.zeros(n_nodes, dtype=int)
    edges = []
    for _ in range(n_edges if n_nodes else 0):
        source, chance = int(rng.integers(n_nodes)), rng.random()
        others = [node for node in np.flatnonzero(graph_of == graph_of[source]).tolist() if node != source]
        if edges and chance < 0.15:
            edges.append(pick(rng, edges)[:: pick(rng, [1, 1, -1])])
        else:
            edges.append((source, pick(rng, others) if others and chance < 0.9 else source))
    return Graph.from_edges(
        edges,
        n_nodes,
        _table(rng, n_nodes, NODE_NUMBERS, NODE_CATEGORIES, "feature"),
        np.where(rng.random(n_nodes) < 0.6, rng.integers(len(CLASSES), size=n_nodes), -1),
        directed=rng.random() < 0.5 if directed is None else directed,
        edge_features=_table(rng, len(edges), EDGE_NUMBERS, EDGE_CATEGORIES, "edge column"),
        class_names=CLASSES,
        graph_index=graph_of if collection else None,
    )


def random_program(rng, target="node", graph=None):
    """A program whose bounds are values that its terms take on `graph`, by default a small random one."""
    return _Writer(rng, random_graph(rng, 6, 8) if graph is None else graph).program(target)


def pick(rng, options):
    return options[int(rng.integers(len(options)))]


def _table(rng, rows, numbers, categories, kind):
    choices = [*numbers.values(), *(range(len(levels)) for levels in categories.values())]
    values = np.column_stack([rng.choice(each, rows) for each in choices]).astype(float)
    values[rng.random(values.shape) < pick(rng, [0, 0.1, 0.25])] = np.nan
    return Table(
        sparse.csc_array(values) if rng.random() < 0.3 else values, [*numbers, *categories], categories, kind
    )


def _decimal(value):
    """The exact decimal of a fraction whose denominator divides a power of ten."""
    places = next(places for places in range(60) if (Fraction(value) * 10**places).denominator == 1)
    return Decimal(f"{int(value * 10**places)}e-{places}")


class _Writer:
    def __init__(self, rng, graph):
        self.rng = rng
        sets = tuple(syntax.Checklist(self.members(), name) for name in ("first", "second", "third"))
        siblings = (
            syntax.Siblings("topics", sets[: self.pick([2, 3])]),
            syntax.Siblings("labels", tuple(map(syntax.Given, CLASSES))),
            syntax.Siblings("columns", tuple(map(syntax.Feature, ("age", "size", "flag")))),
        )
        self.header = syntax.Program(
            CLASSES,
            (),
            self.pick(CLASSES),
            sets=sets,
            siblings=siblings,
            scales=tuple(scale for scale in SCALES if self.chance(0.75)),
            resolution=Decimal(self.pick(["1", "0.1", "0.001", "0.001", "0.000001"])),
        )
        self.reference = Reference(self.header, graph)

    def pick(self, options):
        return pick(self.rng, options)

    def chance(self, probability):
        return bool(self.rng.random() < probability)

    def program(self, target):
        scores = sorted(self.rng.integers(10, size=self.pick([1, 2, 3, 4])).tolist(), reverse=True)
        return replace(self.header, rules=tuple(self.rule(Decimal(score) / 10, target) for score in scores))

    def rule(self, score, target):
        nodes = ("x", "y", "z", "w")[
            : self.pick([1, 2, 2, 2, 3, 4] if target == "edge" else [1, 1, 1, 2, 3, 4])
        ]
        edges = self.edges(nodes, at_least_one=target == "edge")
        ends = {"graph": (), "node": (self.pick(nodes),)}.get(target)
        if ends is None:
            edge = self.pick(edges)
            ends = (edge.source, edge.target)
        count = self.pick([0, 1, 1, 2] if edges else [1, 1, 1, 2, 2, 3])
        conditions = tuple(self.condition(self.pick(nodes)) for _ in range(count))
        return syntax.Rule(self.pick(CLASSES), score, conditions, nodes, edges, ends)

    def edges(self, nodes, at_least_one):
        pairs = [
            (self.pick(nodes[:position]), node)[:: self.pick([1, -1])]
            for position, node in enumerate(nodes)
            if position and self.chance(0.85)
        ]
        if len(nodes) > 2 and self.chance(0.3):
            pairs.append(tuple(self.rng.permutation(nodes)[:2].tolist()))
        if pairs and self.chance(0.2):
            pairs.append(self.pick(pairs)[:: self.pick([1, -1])])
        if self.chance(0.08) or (at_least_one and not pairs):
            pairs += [(self.pick(nodes),) * 2] * self.pick([1, 1, 1, 2])
        return tuple(map(self.edge, pairs))

    def edge(self, pair):
        interval = self.interval([Decimal(repr(value)) for value in EDGE_NUMBERS["weight"]])
        kind = self.member({}, EDGE_CATEGORIES)
        return syntax.EdgeVariable(
            *pair, (("weight", interval),) * self.chance(0.2), (kind,) * self.chance(0.15)
        )

    def condition(self, variable):
        term = self.term(self.pick([0, 1, 1, 1, 2, 2, 3]))
        if isinstance(term, syntax.Feature):
            attained = [Decimal(repr(value)) for value in NODE_NUMBERS[term.name]]
        else:
            attained = [_decimal(value) for value in self.reference.values(term) if value is not None]
        return syntax.Condition(variable, term, self.interval(attained or [Decimal(0)]))

    def interval(self, attained):
        low, high = sorted([self.pick(attained), self.pick(attained)])
        shapes = [(low, None)] * 4 + [(None, high)] * 4 + [(low, high)] * 2 + [(low, low), (None, None)]
        return syntax.Interval(*self.pick(shapes))

    def term(self, depth):
        if depth == 0:
            return self.leaf()
        match self.pick(["aggregate"] * 5 + ["degree", "edges", "homophily", "difference", "lead", "lead"]):
            case "aggregate":
                return syntax.Aggregate(self.pick(OPERATORS), self.term(depth - 1), self.scope())
            case "degree":
                return syntax.Degree(self.scope())
            case "edges":
                scope = replace(self.scope(), steps=1, include_self=False)
                return syntax.EdgeAggregate(
                    self.pick(OPERATORS), self.pick(["weight", "weight", None]), scope
                )
            case "homophily":
                operand = syntax.Feature("colour") if self.chance(0.4) else self.term(depth - 1)
                return syntax.Homophily(operand, self.scope())
            case "difference":
                return syntax.Difference(self.term(depth - 1), self.term(depth - 1))
        return self.lead(depth)

    def lead(self, depth):
        siblings = self.pick(self.header.siblings)
        term = self.pick(siblings.terms)
        for _ in range(self.pick([depth - 1, depth])):
            term = syntax.Aggregate(self.pick(OPERATORS), term, self.scope())
        return syntax.Lead(term, siblings)

    def leaf(self):
        feature = syntax.Feature(self.pick(list(NODE_NUMBERS)))
        given = syntax.Given(self.pick(CLASSES))
        return self.pick(
            [feature, feature, given, self.pick(self.header.sets), syntax.Checklist(self.members())]
        )

    def scope(self):
        return syntax.Scope(
            self.pick([1, 1, 1, 1, 1, 2, 2, 3]),
            self.pick(["any", "any", "any", "in", "out"]),
            self.member(EDGE_NUMBERS, EDGE_CATEGORIES) if self.chance(0.15) else None,
            self.chance(0.3),
        )

    def members(self):
        count = self.pick([1, 2, 3])
        return tuple(dict.fromkeys(self.member(NODE_NUMBERS, NODE_CATEGORIES) for _ in range(count)))

    def member(self, numbers, categories):
        name = self.pick([*numbers, *categories])
        if name in categories:
            level = "unseen" if self.chance(0.1) else self.pick(categories[name])
            return syntax.Member(name, self.pick(["=", "=", "!="]), level)
        if self.chance(0.3):
            return syntax.Member(name)
        return syntax.Member(name, self.pick(COMPARISONS), Decimal(repr(self.pick(numbers[name]))))
