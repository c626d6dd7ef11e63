"""The ASP semantics against the matcher, and its export in plain clingo."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gdlearn import matcher
from gdlearn.asp import arithmetic, semantics
from gdlearn.errors import LimitError
from gdlearn.graph import Graph
from gdlearn.language import core, lower, parse
from generators import pick, random_graph, random_program


def random_case(seed, target, sizes=((3, 5), (6, 10), (12, 30))):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, *pick(rng, sizes))
    return lower(random_program(rng, target, graph)), graph


def probing(plan, graph):
    """Rules with bounds on, and one step to each side of, every value that every term takes."""
    evaluator = matcher.Evaluator(graph, plan.terms)
    conditions = [
        core.Condition(0, position, *bounds)
        for position, term in enumerate(plan.terms)
        if not isinstance(term, core.Rank)
        for value in sorted(set(evaluator.values(position).numbers.tolist()))
        for bounds in ((value, value), (value + 1, None), (None, value - 1))
    ]
    return replace(plan, rules=tuple(core.Rule("a", 1, (each,), (), (0,)) for each in conditions))


def plain_clingo(tmp_path, plan, graph):
    path = tmp_path / "program.lp"
    path.write_text(semantics.export_program(plan, graph), encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "clingo", "--outf=2", "--models=0", path],
        capture_output=True,
        encoding="utf-8",
    )
    assert run.stderr == ""
    (answer,) = json.loads(run.stdout)["Call"][0]["Witnesses"]
    return set(answer["Value"])


@pytest.mark.parametrize("target", ["node", "edge", "graph"])
def test_both_engines_match_the_same_targets_without_warnings(target, capfd):
    matched = []
    for seed in range(50):
        plan, graph = random_case(seed, target)
        expected = matcher.match_rules(plan, graph)
        assert semantics.match_rules(plan, graph).tolist() == expected.tolist(), seed
        matched += expected.ravel().tolist()
    assert 0.2 < np.mean(matched) < 0.8
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("target", ["node", "edge", "graph"])
def test_both_engines_pick_the_same_winners_on_awkward_graphs_too(target):
    for seed in range(20):
        plan, graph = random_case(seed, target, [(0, 0), (1, 0), (1, 2), (4, 0), (5, 9)])
        assert semantics.winning_rules(plan, graph).tolist() == matcher.winning_rules(plan, graph).tolist(), (
            seed
        )


@pytest.mark.parametrize("plain_limit", [arithmetic.PLAIN_LIMIT, 2_000], ids=["32 bits", "nearly all long"])
def test_every_term_agrees_on_and_beside_each_of_its_values(monkeypatch, plain_limit):
    monkeypatch.setattr(arithmetic, "PLAIN_LIMIT", plain_limit)
    monkeypatch.setattr(arithmetic, "BASES", arithmetic.BASES if plain_limit > 10**6 else (10,))
    for seed in range(100, 160):
        plan, graph = random_case(seed, "node", [(5, 9)])
        probes = probing(plan, graph)
        assert semantics.match_rules(probes, graph).tolist() == matcher.match_rules(probes, graph).tolist(), (
            seed
        )


@pytest.mark.parametrize("value", [2**29, 2**30 - 1, 2**30, 2**31 - 1, 2**31, 10**12 - 1, 10**12, 10**15])
def test_nothing_wraps_at_the_edge_of_a_word_or_a_digit(value):
    graph = Graph.from_edges(
        [(0, 1), (0, 2), (0, 3), (3, 4)], 5, {"f": [-value, value, value, value, -value]}
    )
    terms = "sum(f) - f: [, ], mean(f, self): [, ], lead(f, sides): [, ], mean(f - {f}): [, ]"
    header = "gdl 1 resolution 0.1 scale f 1 siblings sides = {f, degree, min(f), sum(sum(f))}"
    probes = probing(lower(parse(f"{header} rule a 1 node x <{terms}> target node x default b")), graph)
    assert semantics.match_rules(probes, graph).tolist() == matcher.match_rules(probes, graph).tolist()


def test_nested_sums_of_huge_values_are_exact_at_a_hub_of_100_000_edges():
    # Nearly every digit is the largest there is, which is the worst case for each place's sum.
    degree, value = 100_000, 10**15 - 1
    amounts = {"amount": np.full(degree, float(value))}
    graph = Graph.from_edges([(0, 1)] * degree, 2, directed=True, edge_features=amounts)
    total = value * degree
    intervals = [f"[{total + 1}, ]", f"[, {total - 1}]", f"[{total}, {total}]"]
    rules = [f"rule a 1 node x agg(x, sum(edge.amount, in), sum, {each}) target node x" for each in intervals]
    plan = lower(parse(f"gdl 1 scale edge.amount 1 {' '.join(rules)} default b"))
    assert semantics.winning_rules(plan, graph).tolist() == [2, 1]


def test_the_base_shrinks_as_scopes_grow():
    assert [arithmetic.Arithmetic(size).base for size in (100_000, 110_000, 10**8)] == [10_000, 1_000, 10]
    with pytest.raises(LimitError, match="a scope of 200,000,000 rows is too large"):
        arithmetic.Arithmetic(2 * 10**8)


def test_plain_clingo_shows_each_label_under_the_users_names(tmp_path):
    ids = ["ann", 'x"). label(1,2). %', "größe", "nul\0a", "nul\0b", 2**40]
    features = {'the "kind"\n': ["a\\b", "%*", "a\\b", "$t", "\0", "\0\0"]}
    graph = Graph.from_edges([(0, 1), (3, 4)], 6, features, node_ids=ids)
    text = r"""gdl 1
        rule "#show." 1 node x agg(x, {"the \"kind\"\n" = "a\\b"}, sum, [1, ]) target node x
        rule "${t}" 1 node x <"the \"kind\"\n" = "\u0000"> target node x
        default other"""
    assert plain_clingo(tmp_path, lower(parse(text)), graph) == {
        'label("ann","other")',
        'label("x\\"). label(1,2). %","#show.")',
        'label("größe","other")',
        'label(escaped("\'nul\\\\x00a\'"),"other")',
        'label(escaped("\'nul\\\\x00b\'"),"${t}")',
        'label("1099511627776","other")',
    }


def test_plain_clingo_names_edges_by_their_row_and_ends(tmp_path):
    graph = Graph.from_edges([(0, 1), (1, 2)], 3, {"f": [1e15, 1e15, -3]}, node_ids="uvw", directed=True)
    text = "gdl 1 rule 1 1 node x node y <mean(f, out): [, -3]> edge (x, y) target edge (x, y) default 0"
    assert plain_clingo(tmp_path, lower(parse(text)), graph) == {
        'label((0,"u","v"),1)',
        'label((1,"v","w"),0)',
    }
