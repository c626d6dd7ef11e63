"""Printing and parsing are inverse, and no damage to the text goes unnoticed or ends in a traceback."""

import re
from decimal import Decimal

import numpy as np
import pytest

from gdlearn.errors import GDLearnError, ModelError
from gdlearn.language import format_program, lower, parse, syntax
from gdlearn.language.printer import format_number
from gdlearn.matcher import winning_rules
from generators import pick, random_graph, random_program

CANONICAL = """\
gdl 1
classes bad, good
read label = "credit risk"
resolution 0.001
scale age 0.1 offset 40
scale edge.amount 100

set risky = {age < 25, housing = "rent", overdrawn}
set safe = {savings >= 1e+21, housing != "rent"}
siblings habits = {risky, safe}

rule bad 0.96
  node x <age: [18, 30], degree(in): [2, ], housing = "rent">
  khop(x, 2, risky - safe, mean, [0.8, ], self)
  ldist(x, good, [, 0.25], within 3)
  lead(x, mean(mean(risky, self), self), habits, [0.3, ])
  target node x
  proba bad 0.9, good 0.1

rule good 0.5
  node x
  node y <"risky": [, ]>
  edge (x, y) <amount: [1e-9, ], kind != "loan">
  agg(x, edge.amount, sum, [10000, ], in, via kind = "transfer")
  homo(y, housing, [1, 1], out)
  target node y

default good
  proba bad 0.3, good 0.7
"""
AWKWARD_NAMES = [
    *("", " ", "rule", "default", "degree", "self", "edge", "first", "7", "-1", "a b", "a-b", "a.b", "#x"),
    *('say "hi"', "back\\slash", "\\", "two\nlines", "nul\0", "\u202eflip", "\udc80", "größe", "年齢", "😀"),
    '" target node x default "',
]


def test_canonical_text_prints_as_it_was_written():
    assert format_program(parse(CANONICAL)) == CANONICAL


def test_layout_comments_and_a_byte_order_mark_mean_nothing():
    for text in (" ".join(CANONICAL.split()), "\ufeff# note\n" + CANONICAL.replace("\n", "  # note\r\n")):
        assert parse(text) == parse(CANONICAL)


def test_rules_are_ordered_by_score_and_then_by_position():
    scores = zip("abcd", (0.5, 0.9, 0.5, 0.9), strict=True)
    rules = " ".join(f"rule {label} {score} node x target node x" for label, score in scores)
    assert parse(f"gdl 1 {rules} default e").outcomes == ("b", "d", "a", "c", "e")


@pytest.mark.parametrize("target", ["node", "edge", "graph"])
def test_random_programs_survive_printing(target):
    for seed in range(60):
        program = random_program(np.random.default_rng(seed), target)
        assert parse(format_program(program)) == program, seed


@pytest.mark.parametrize("name", AWKWARD_NAMES, ids=ascii)
def test_any_name_stays_a_name(name):
    first = syntax.Checklist((syntax.Member(name), syntax.Member("kind", "=", name)), "first")
    terms = (syntax.Feature(name), first, syntax.Given(name), syntax.EdgeAggregate("sum", name))
    rule = syntax.Rule(
        name,
        Decimal(1),
        tuple(syntax.Condition("x", term, syntax.Interval(Decimal(2))) for term in terms),
        edges=(syntax.EdgeVariable("x", "x", ((name, syntax.Interval()),)),),
        distribution=((name, Decimal(1)),),
    )
    scales = (syntax.Scale(name, Decimal(1)),)
    program = syntax.Program((name,), (rule,), name, sets=(first,), scales=scales, reading=((name, name),))
    text = format_program(program)
    assert parse(text) == program
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("number", "text"),
    [
        ("1.500", "1.5"),
        ("100", "100"),
        ("-0.0", "0"),
        ("1e15", "1000000000000000"),
        ("0.0000000025", "2.5e-9"),
        ("1000000000000000.000000000000000001", "1000000000000000.000000000000000001"),
    ],
)
def test_numbers_print_exactly(number, text):
    assert format_number(Decimal(number)) == text


@pytest.mark.parametrize(
    "text",
    [
        CANONICAL,
        "gdl 1\nclasses 1, 10\ndefault 10\n",
        "gdl 1\nclasses spam, spammer\ndefault spammer\n  proba spam 0.01, spammer 0.99\n",
    ],
    ids=["long", "numbers", "names"],
)
def test_a_file_cut_anywhere_is_an_error_or_gives_the_same_labels(text):
    whole, refused = lower(parse(text)), 0
    for length in range(len(text)):
        try:
            assert lower(parse(text[:length])) == whole, text[:length]
        except ModelError:
            refused += 1
    assert refused > text.index("default")


def test_garbled_text_is_refused_in_one_line_or_runs():
    rng = np.random.default_rng(0)
    graph, outcomes = random_graph(rng, 5, 8), []
    for _ in range(12):
        words = re.findall(r'"[^"]*"|[-\w.+]+|\S', format_program(random_program(rng)))
        for _ in range(40):
            garbled = list(words)
            garbled[rng.integers(len(words))] = pick(
                rng, [pick(rng, words), "", "1e300", "-1e-300", '"', "@"]
            )
            try:
                outcomes.append(len(winning_rules(lower(parse(" ".join(garbled))), graph)))
            except GDLearnError as error:
                outcomes.append(len(str(error).splitlines()))
    assert set(outcomes) == {1, graph.n_nodes}
