"""Each fault in a model is reported with its cause, line and column."""

import pickle

import pytest

from gdlearn.errors import ModelError
from gdlearn.language import parse, parser


def model(line="", declarations=""):
    return f"gdl 1\n{declarations}\nrule a 1\n  node x\n  {line}\n  target node x\ndefault b\n"


# The caret is not part of the text: it marks where the error must point.
FAULTS = [
    ("^", "a model starts with 'gdl 1'"),
    ("^node,label\n1,a", "a model starts with 'gdl 1'"),
    ("# new\ngdl ^2 anything", "this release reads format 1, not 2; upgrade gdlearn"),
    ("gdl 1\nrule a 1 node x target node ^x", "the text stops early; a model ends with its 'default' line"),
    (
        "gdl 1 classes 1, 10\ndefault ^1",
        "the text may be cut off inside the class 10; if it is whole, end it with a line break",
    ),
    (
        model("agg(x, f, ^median, [0, 1])"),
        "found 'median', expected 'count' or 'max' or 'mean' or 'min' or 'sum'",
    ),
    (model("agg(x, f, sum, [0, 1]^; "), "unexpected character ';'"),
    (model('agg(x, ^"f, sum, [0, 1])'), "this quote is never closed"),
    (model('agg(x, ^"a\\qb", sum, [0, 1])'), '"a\\qb" has a bad escape; write a backslash as \\\\'),
    (model("agg(x, f, sum, ^[2, 1])"), "the interval is empty: 2 is above 1"),
    (model("agg(^y, f, sum, [0, 1])"), "the rule has no line 'node y'"),
    (model("edge (x, ^y)"), "the rule has no line 'node y'"),
    (model("node ^x"), "'x' is declared twice"),
    (model("agg(x, f, sum, [0, 1], in, ^out)"), "this option repeats or contradicts an earlier one"),
    (
        model("khop(x, 2, f, sum, [0, 1]^, within 3)"),
        "khop already gives the number of steps; leave out 'within'",
    ),
    (
        model("agg(x, ^edge.w, sum, [0, 1], self)"),
        "an aggregate of edges takes a direction and 'via', but not 'within' or 'self'",
    ),
    (model("edge (x, x) <^degree: [1, ]>"), "an interval on an edge names one edge column"),
    (model("lead(x, f, ^rivals, [0, ])"), "no siblings named 'rivals' are declared"),
    (
        model("lead(x, h, ^s, [0, ])", "siblings s = {f, g}"),
        "the term must mention exactly one of 's', not 0",
    ),
    (
        model("lead(x, f - g, ^s, [0, ])", "siblings s = {f, g}"),
        "the term must mention exactly one of 's', not 2",
    ),
    (model("", "siblings ^s = {f, f}"), "siblings are two or more different terms"),
    (model("", "siblings s = {f, g} siblings ^t = {lead(f, s), h}"), "a sibling cannot hold a lead"),
    (model("", 'set s = {f < ^"a"}'), "text is compared with = or !=, not with <"),
    (model("", "set s = {f, ^f != 0}"), "the set already has this test of 'f'"),
    (model("", "set s = {f} ^set s = {g}"), "'s' is declared twice"),
    (model("", "set ^mean = {f}"), "'mean' is a word of the language and cannot name a set"),
    (model("ldist(x, ^c, [0, 1])", "classes a, b"), "the class 'c' is not on the 'classes' line"),
    (model("", "classes a, b, ^3"), "classes are all numbers or all names; quote a number to make it a name"),
    (model("", "resolution ^0.5"), "the resolution must be a power of ten, such as 0.01, not 0.5"),
    (model("", "resolution ^10"), "the resolution is at most 1, not 10"),
    (model("", "scale f ^0"), "a scale must be a power of ten, such as 0.01, not 0"),
    (model("", "scale f 0.1 offset ^0.25"), "the offset must be a multiple of the scale 0.1"),
    (model("", "scale f 1 ^scale f 10"), "'scale f' is declared twice"),
    (
        model("target graph ^rule a 1 node x"),
        "all rules must have the same kind of target: node, edge or graph",
    ),
    (
        "gdl 1 rule a 1 node x node y edge (x, y) ^target edge (y, x) default b",
        "the rule has no line 'edge (y, x)'",
    ),
    (model() + "^proba a 0.1, b 0.5", "probabilities are not negative and add up to 1"),
    (
        model() + "^proba a 0.5, b 0.5",
        "the class 'b' must have the largest probability; edit or delete this line",
    ),
]
LIMITS = [
    (
        model("khop(x, ^65, f, sum, [0, 1])"),
        "the number of steps must be a whole number from 1 to 64, not 65",
    ),
    (
        model("agg(x, f, sum, [^1e999999999, ])"),
        "a number has at most 60 characters and an exponent within ±307",
    ),
    (model(f"homo(x, {'sum(' * 25}^{'sum(' * 5000}f{')' * 5025}, [0, ])"), "terms nest at most 24 deep"),
    (
        model(" ".join(f"node y{n}" for n in range(64))).replace("rule", "^rule"),
        "a pattern has at most 64 nodes",
    ),
    (model("edge (x, x) " * 6 + "^edge (x, x)"), "a pattern has at most 6 parallel edges"),
    (
        model(
            "lead(x, f0 - lead(f0 - lead(f0, s), ^s), s, [0, ])",
            f"siblings s = {{{', '.join(f'f{n}' for n in range(400))}}}",
        ),
        "with its rivals written out, this lead has over 100,000 parts",
    ),
]


@pytest.mark.parametrize(("marked", "reason"), FAULTS + LIMITS, ids=[reason for _, reason in FAULTS + LIMITS])
def test_a_fault_is_named_and_located(marked, reason):
    before, after = marked.split("^")
    lines = before.split("\n")
    with pytest.raises(ModelError) as caught:
        parse(before + after, "model.gdl")
    assert str(caught.value) == f"model.gdl, line {len(lines)}, column {len(lines[-1]) + 1}: {reason}"


def test_a_text_past_the_size_limit_is_refused():
    with pytest.raises(ModelError, match="a model has at most 16,000,000 characters"):
        parse(model() + " " * parser.MAX_CHARACTERS)


def test_an_error_crosses_a_process_border_intact():
    with pytest.raises(ModelError) as caught:
        parse(model("node x"), "model.gdl")
    assert (
        str(pickle.loads(pickle.dumps(caught.value))) == "model.gdl, line 5, column 8: 'x' is declared twice"
    )
