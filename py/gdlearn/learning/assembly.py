"""From the search's result to a finished program, with its record on the whole graph."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from gdlearn.arrays import Floats, Ints
from gdlearn.graph import UNKNOWN
from gdlearn.language import syntax
from gdlearn.learning.examples import RankedTerm
from gdlearn.learning.search.growth import DraftList
from gdlearn.learning.summary import RuleRecord, Tally
from gdlearn.learning.task import Task
from gdlearn.learning.vocabulary import RESOLUTION, Vocabulary

THOUSAND = 1000


def draft_program(
    task: Task, vocabulary: Vocabulary, terms: Sequence[RankedTerm], draft: DraftList
) -> syntax.Program:
    """The list as a program that declares just what its rules use."""
    rules = []
    for label, spans in draft.rules:
        # The reader meets first the condition about the rule's own class.
        ordered = sorted(spans, key=lambda span: terms[span.term].entry.about != label)
        conditions = tuple(_condition(terms[term], low, high) for term, low, high in ordered)
        rules.append(syntax.Rule(task.classes[label], Decimal(0), conditions))
    used = [part for rule in rules for condition in rule.conditions for part in syntax.walk(condition.term)]
    summed = {(part.column, True) for part in used if isinstance(part, syntax.EdgeAggregate)}
    summed |= {
        (part.operand.name, False)
        for part in used
        if isinstance(part, syntax.Aggregate) and isinstance(part.operand, syntax.Feature)
    }
    sets = {part for part in used if isinstance(part, syntax.Checklist) and part.name}
    return syntax.Program(
        classes=task.classes,
        rules=tuple(rules),
        default=task.classes[draft.default],
        sets=tuple(sorted(sets, key=lambda each: each.name or "")),
        siblings=tuple(dict.fromkeys(part.siblings for part in used if isinstance(part, syntax.Lead))),
        scales=tuple(scale for scale in vocabulary.scales if (scale.column, scale.of_edges) in summed),
        resolution=RESOLUTION,
    )


def finished_program(task: Task, program: syntax.Program, winners: Ints, guide: Floats) -> syntax.Program:
    """Add scores that keep the order, the guide's mean under each rule, and how the graph was read."""
    distributions = [
        _distribution(task, task.classes.index(label), guide[winners == position])
        for position, label in enumerate(program.outcomes)
    ]
    digits = len(str(len(program.rules)))
    rules = tuple(
        replace(
            rule,
            score=Decimal(10**digits - 1 - position).scaleb(-digits),
            distribution=distributions[position],
        )
        for position, rule in enumerate(program.rules)
    )
    reading = tuple(sorted(task.graph.reading.items()))
    return replace(
        program, classes=task.classes, rules=rules, default_distribution=distributions[-1], reading=reading
    )


def rule_records(task: Task, program: syntax.Program, winners: Ints) -> tuple[RuleRecord, ...]:
    def tally(labels: Ints, label: syntax.Label) -> Tally:
        return Tally(int((labels == task.classes.index(label)).sum()), int((labels != UNKNOWN).sum()))

    won = (winners == position for position in range(len(program.outcomes)))
    return tuple(
        RuleRecord(int(nodes.sum()), tally(task.given[nodes], label), tally(task.validation[nodes], label))
        for label, nodes in zip(program.outcomes, won, strict=True)
    )


def _condition(term: RankedTerm, low: int, high: int) -> syntax.Condition:
    interval = term.interval(low, high)
    if isinstance(term.entry.term, syntax.Checklist) and term.entry.term.name is None:
        interval = syntax.Interval(Decimal(low), Decimal(high))  # [1, 1] prints as the bare test
    return syntax.Condition("x", term.entry.term, interval)


def _distribution(task: Task, label: int, guide: Floats) -> syntax.Distribution:
    """Thousandths that add up to 1, with the rule's own class strictly first."""
    totals = guide.sum(axis=0, dtype=np.float64) + 1 / len(task.classes)
    shares = np.floor(totals / totals.sum() * THOUSAND).astype(np.int64)
    others = np.arange(len(shares)) != label
    while shares[others].max() >= THOUSAND - shares[others].sum():
        shares[np.where(others, shares, -1).argmax()] -= 1
    shares[label] = THOUSAND - shares[others].sum()
    order = np.argsort(-shares, kind="stable")
    return tuple(
        (task.classes[each], Decimal(int(shares[each])) / THOUSAND) for each in order if shares[each]
    )
