"""From parse trees to terms and conditions."""

from dataclasses import replace
from typing import Any

from lark import Token

from gdlearn.language import syntax, tokens
from gdlearn.language.tokens import Branch, error

MAX_DEPTH = 24
MAX_STEPS = 64
MAX_EXPANSION = 100_000


class TermParser:
    """Knows the sets and siblings that have been declared."""

    def __init__(self) -> None:
        self.sets: dict[str, syntax.Checklist] = {}
        self.siblings: dict[str, syntax.Siblings] = {}
        self.labels_read: list[Token] = []

    def predicate(self, tree: Branch) -> syntax.Condition:
        variable, *arguments = _children(tree)
        term: syntax.Term
        match tree.data, arguments:
            case "agg", [operand, operator, interval, options]:
                term = self._aggregate(operator, operand, self._scope(options), 0)
            case "khop", [steps, operand, operator, interval, options]:
                if any(options.find_data("within")):
                    raise error(options, "khop already gives the number of steps; leave out 'within'")
                scope = replace(self._scope(options), steps=_steps(steps))
                term = self._aggregate(operator, operand, scope, 0)
            case "homo", [operand, interval, options]:
                term = syntax.Homophily(self.term(operand), self._scope(options))
            case "ldist", [label, interval, options]:
                term = syntax.Aggregate("mean", self._given(label), self._scope(options))
            case _:
                operand, name, interval = arguments
                term = self._lead(self.term(operand), name)
        return syntax.Condition(str(variable), term, self.interval(interval))

    def term(self, tree: Branch, depth: int = 0) -> syntax.Term:
        if depth > MAX_DEPTH:
            raise error(tree, f"terms nest at most {MAX_DEPTH} deep")
        match tree.data, _children(tree):
            case "named", [name]:
                return self.sets.get(name) or syntax.Feature(str(name))
            case "feature", [name]:
                return syntax.Feature(tokens.text(name))
            case "checklist", _:
                return self.checklist(tree)
            case "given", [label]:
                return self._given(label)
            case "degree", _:
                return syntax.Degree(self._scope(tree))
            case "aggregate", [operator, operand, options]:
                return self._aggregate(operator, operand, self._scope(options), depth + 1)
            case "homophily", [operand, options]:
                return syntax.Homophily(self.term(operand, depth + 1), self._scope(options))
            case "label_share", [label, options]:
                return syntax.Aggregate("mean", self._given(label), self._scope(options))
            case "leading", [operand, name]:
                return self._lead(self.term(operand, depth + 1), name)
        left, right = _children(tree)
        return syntax.Difference(self.term(left, depth + 1), self.term(right, depth + 1))

    def checklist(self, tree: Branch, name: str | None = None) -> syntax.Checklist:
        members: dict[syntax.Member, None] = {}
        for child in _children(tree):
            member = self.member(child)
            if member in members:
                raise error(child, f"the set already has this test of {member.column!r}")
            members[member] = None
        return syntax.Checklist(tuple(members), name)

    def member(self, tree: Branch) -> syntax.Member:
        name, comparison, constant = _children(tree)
        if comparison is None:
            return syntax.Member(tokens.text(name))
        symbol: Any = str(comparison if isinstance(comparison, Token) else comparison.children[0])
        if constant.type == "NUMBER":
            return syntax.Member(tokens.text(name), symbol, tokens.number(constant))
        if symbol not in ("=", "!="):
            raise error(constant, f"text is compared with = or !=, not with {symbol}")
        return syntax.Member(tokens.text(name), symbol, tokens.text(constant))

    def interval(self, tree: Branch) -> syntax.Interval:
        low, high = (None if bound is None else tokens.number(bound) for bound in _children(tree))
        if low is not None and high is not None and low > high:
            raise error(tree, f"the interval is empty: {low} is above {high}")
        return syntax.Interval(low, high)

    def _given(self, label: Token) -> syntax.Given:
        self.labels_read.append(label)
        return syntax.Given(tokens.label(label))

    def _aggregate(self, operator: Branch, operand: Branch, scope: syntax.Scope, depth: int) -> syntax.Term:
        name: Any = str(operator.children[0])
        if operand.data not in ("edges", "edge_column"):
            return syntax.Aggregate(name, self.term(operand, depth), scope)
        if scope.steps != 1 or scope.include_self:
            raise error(
                operand, "an aggregate of edges takes a direction and 'via', but not 'within' or 'self'"
            )
        column = tokens.text(_children(operand)[0]) if operand.children else None
        return syntax.EdgeAggregate(name, column, scope)

    def _lead(self, term: syntax.Term, name: Token) -> syntax.Lead:
        if name not in self.siblings:
            raise error(name, f"no siblings named {str(name)!r} are declared")
        lead = syntax.Lead(term, self.siblings[name])
        if _expansion(lead) > MAX_EXPANSION:
            raise error(name, f"with its rivals written out, this lead has over {MAX_EXPANSION:,} parts")
        if len(lead.subjects) != 1:
            raise error(name, f"the term must mention exactly one of {str(name)!r}, not {len(lead.subjects)}")
        return lead

    def _scope(self, tree: Branch) -> syntax.Scope:
        settings: dict[str, Any] = {}
        for option in _children(tree):
            (argument,) = option.children
            setting: dict[str, Any]
            match option.data:
                case "direction":
                    setting = {"direction": str(argument)}
                case "itself":
                    setting = {"include_self": True}
                case "within":
                    setting = {"steps": _steps(argument)}
                case _:
                    setting = {"via": self.member(argument)}
            if setting.keys() & settings.keys():
                raise error(option, "this option repeats or contradicts an earlier one")
            settings |= setting
        return syntax.Scope(**settings)


def _children(tree: Branch) -> list[Any]:
    return tree.children


def _steps(token: Token) -> int:
    return tokens.whole_number(token, "the number of steps", 1, MAX_STEPS)


def _expansion(term: syntax.Term) -> int:
    """An upper bound on the size of a term once each lead lists its rivals."""
    sizes = [_expansion(operand) for operand in syntax.operands(term)]
    return 1 + (sizes[0] * sum(sizes[1:]) if isinstance(term, syntax.Lead) else sum(sizes))
