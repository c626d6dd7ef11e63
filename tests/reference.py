"""What a program means, read straight off its syntax tree in fractions and by brute force.

It shares nothing with the lowering or the engines, and is only fit for tiny graphs.
"""

import math
import operator
from fractions import Fraction
from itertools import permutations, product

import numpy as np

from gdlearn.language import syntax

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def match_rules(program, graph):
    """One row a rule and one column a target."""
    reference = Reference(program, graph)
    size = {"node": graph.n_nodes, "edge": graph.n_edges, "graph": graph.n_graphs}[program.target_kind]
    matched = np.zeros((len(program.rules), size), dtype=bool)
    for position, rule in enumerate(program.rules):
        matched[position, list(reference.targets(rule))] = True
    return matched


def winning_rules(program, graph):
    matched = match_rules(program, graph)
    return np.vstack([matched, np.ones(matched.shape[1], dtype=bool)]).argmax(axis=0)


class Reference:
    def __init__(self, program, graph):
        self.graph = graph
        self.resolution = Fraction(program.resolution)
        self.steps = {(scale.column, scale.of_edges): Fraction(scale.step) for scale in program.scales}
        self.edges = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
        self.graph_of = [0] * graph.n_nodes if graph.graph_index is None else graph.graph_index.tolist()
        self._known = {}

    def targets(self, rule):
        """The rows of the nodes, edges or graphs at which some embedding of the pattern exists."""
        arcs = [(a, b, row) for row, (a, b) in enumerate(self.edges)]
        arcs += [(b, a, row) for a, b, row in arcs if a != b and not self.graph.directed]
        holding = [(each.variable, self.holds(each)) for each in rule.conditions]
        found = set()
        for nodes in permutations(range(self.graph.n_nodes), len(rule.nodes)):
            node = dict(zip(rule.nodes, nodes, strict=True))
            if len({self.graph_of[each] for each in nodes}) > 1:
                continue
            if not all(holds[node[variable]] for variable, holds in holding):
                continue
            options = [
                [
                    a
                    for a in arcs
                    if a[:2] == (node[edge.source], node[edge.target]) and self._fits(edge, a[2])
                ]
                for edge in rule.edges
            ]
            for chosen in product(*options):
                if len(set(chosen)) < len(chosen):
                    continue
                if len(rule.target) == 2:
                    found.add(chosen[[(e.source, e.target) for e in rule.edges].index(rule.target)][2])
                else:
                    found.add(node[rule.target[0]] if rule.target else self.graph_of[nodes[0]])
        return found

    def holds(self, condition):
        interval = condition.interval
        if isinstance(condition.term, syntax.Feature):
            cells = _cells(self.graph.features, condition.term.name)
            return [_inside(cell, interval, float) for cell in cells]
        # A column with no scale is read three digits finer than the bounds are written.
        bounds = [bound for bound in (interval.low, interval.high) if bound is not None]
        decimals = [len(format(bound, "f").partition(".")[2].rstrip("0")) for bound in bounds]
        unscaled = min([self.resolution, *(Fraction(1, 10 ** (each + 3)) for each in decimals)])
        return [_inside(value, interval, Fraction) for value in self.values(condition.term, unscaled)]

    def values(self, term, unscaled=None):
        """The term at every node: a number, or None where it is undefined."""
        return self._measure(term, unscaled or self.resolution)[0]

    def _measure(self, term, unscaled):
        """The values, and the step to which a mean of them is rounded down."""
        if (term, unscaled) not in self._known:
            self._known[term, unscaled] = self._evaluate(term, unscaled)
        return self._known[term, unscaled]

    def _evaluate(self, term, unscaled):
        graph, nodes, fine = self.graph, range(self.graph.n_nodes), self.resolution
        match term:
            case syntax.Feature(name):
                return _rounded(_cells(graph.features, name), self.steps.get((name, False), unscaled))
            case syntax.Checklist(members):
                return [sum(_passes(each, graph.features, node) for each in members) for node in nodes], fine
            case syntax.Given(label):
                codes = graph.label_codes
                return [None if c < 0 else int(str(graph.classes[c]) == str(label)) for c in codes], fine
            case syntax.Degree(scope):
                return [len(self._nodes_in(scope, node)) for node in nodes], fine
            case syntax.Aggregate("count", syntax.Feature(name), scope):
                return self._folds("count", _cells(graph.features, name), fine, self._nodes_in, scope)
            case syntax.Aggregate(fold, operand, scope):
                return self._folds(fold, *self._measure(operand, unscaled), self._nodes_in, scope)
            case syntax.EdgeAggregate(fold, None, scope):
                return self._folds(fold, [1] * graph.n_edges, fine, self._edges_in, scope)
            case syntax.EdgeAggregate(fold, name, scope):
                cells, step = _cells(graph.edge_features, name), fine
                if fold != "count":
                    cells, step = _rounded(cells, self.steps.get((name, True), unscaled))
                return self._folds(fold, cells, step, self._edges_in, scope)
            case syntax.Homophily(operand, scope):
                raw = isinstance(operand, syntax.Feature)
                cells = _cells(graph.features, operand.name) if raw else self.values(operand, unscaled)
                return [self._share_alike(cells, scope, node) for node in nodes], fine
            case syntax.Difference(left, right):
                return self._lead([left, right], unscaled)
            case syntax.Lead():
                return self._lead([term.term, *term.rivals], unscaled)
        raise AssertionError(term)

    def _folds(self, fold, cells, step, members, scope):
        groups = ([cells[row] for row in members(scope, node)] for node in range(self.graph.n_nodes))
        return [_fold(fold, group, step) for group in groups], self.resolution if fold == "count" else step

    def _share_alike(self, cells, scope, node):
        others = [cells[other] for other in self._nodes_in(scope, node)]
        alike = [cell == cells[node] for cell in others if cell is not None]
        return None if cells[node] is None else _fold("mean", alike, self.resolution)

    def _lead(self, terms, unscaled):
        columns, steps = zip(*(self._measure(term, unscaled) for term in terms), strict=True)
        return [None if None in row else row[0] - max(row[1:]) for row in zip(*columns, strict=True)], min(
            steps
        )

    def _edges_in(self, scope, node):
        direction = scope.direction if self.graph.directed else "any"
        return [
            row
            for row, (source, target) in enumerate(self.edges)
            if ((source == node and direction != "in") or (target == node and direction != "out"))
            and (scope.via is None or _passes(scope.via, self.graph.edge_features, row))
        ]

    def _nodes_in(self, scope, node):
        reached = {node}
        for _ in range(scope.steps):
            reached |= {end for at in reached for row in self._edges_in(scope, at) for end in self.edges[row]}
        return reached if scope.include_self else reached - {node}

    def _fits(self, edge, row):
        table = self.graph.edge_features
        return all(_passes(test, table, row) for test in edge.tests) and all(
            _inside(_cells(table, name)[row], interval, float) for name, interval in edge.intervals
        )


def _cells(table, name):
    levels = table.categories.get(name)
    raw = table.column(name).tolist()
    return [None if math.isnan(cell) else cell if levels is None else levels[int(cell)] for cell in raw]


def _rounded(cells, step):
    half = Fraction(1, 2)
    return [None if cell is None else math.floor(Fraction(cell) / step + half) * step for cell in cells], step


def _passes(member, table, row):
    cell = _cells(table, member.column)[row]
    constant = member.constant if isinstance(member.constant, str) else float(member.constant)
    return cell is not None and COMPARISONS[member.comparison](cell, constant)


def _inside(value, interval, number):
    return (
        value is not None
        and (interval.low is None or number(interval.low) <= value)
        and (interval.high is None or value <= number(interval.high))
    )


def _fold(fold, group, step):
    present = [value for value in group if value is not None]
    if fold in ("sum", "count"):
        return sum(present) if fold == "sum" else sum(value != 0 for value in present)
    if not present:
        return None
    if fold == "mean":
        return math.floor(Fraction(sum(present), len(present)) / step) * step
    return max(present) if fold == "max" else min(present)
