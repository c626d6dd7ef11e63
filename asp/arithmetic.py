"""Arithmetic that never wraps: plain integers where a term's size allows, lists of digits elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from gdlearn.asp.blocks import instantiate
from gdlearn.errors import LimitError

# Half of clingo's range, so that a carry or a remainder can always be added.
PLAIN_LIMIT = 2**30
# The product of two digits must stay under that limit.
BASES = (10_000, 1_000, 100, 10)


@dataclass(frozen=True)
class Number:
    """A term of terms.lp. No value of it exceeds `magnitude`; with no `places` it is a plain integer."""

    name: int
    magnitude: int
    places: int = 0

    def __str__(self) -> str:
        return str(self.name)


class Arithmetic:
    """Writes the blocks of terms.lp and digits.lp into `lines`. No scope may exceed `largest_scope` rows."""

    def __init__(self, largest_scope: int) -> None:
        bases = [base for base in BASES if base * (largest_scope + 2) < PLAIN_LIMIT]
        if not bases:
            raise LimitError(f"a scope of {largest_scope:,} rows is too large to add up in clingo's integers")
        self.base = bases[0]
        self.lines = [instantiate("terms.lp", "base")]
        self._names = count()
        self._written: dict[tuple[object, ...], Number] = {}
        self._split: set[Number] = set()

    def apply(self, block: str, magnitude: int, places: int = 0, **arguments: object) -> Number:
        """Use a block of terms.lp, unless it has been used with these arguments before."""
        key = (block, *arguments.items())
        if key not in self._written:
            self._written[key] = Number(next(self._names), magnitude, places)
            self.lines.append(instantiate("terms.lp", block, t=self._written[key], **arguments))
        return self._written[key]

    def facts(self, values: Mapping[int, int]) -> Number:
        """A term with these values at these rows."""
        magnitude = max(map(abs, values.values()), default=0)
        number = Number(
            next(self._names), magnitude, self._places(magnitude) if magnitude >= PLAIN_LIMIT else 0
        )
        self.lines += [
            f"value({number},{row},{self.literal(value, number)})." for row, value in values.items()
        ]
        return number

    def literal(self, value: int, like: Number) -> str:
        """A term that compares with every value of `like` as `value` does."""
        value = max(-like.magnitude - 1, min(value, like.magnitude + 1))
        if not like.places:
            return str(value)
        lower = "()"
        for _ in range(like.places - 1):
            value, digit = divmod(value, self.base)
            lower = f"({digit},{lower})"
        return f"({value},{lower})"

    def sum(self, operand: Number, scope: int, size: int) -> Number:
        magnitude = operand.magnitude * max(size, 1)
        if _are_plain(magnitude, operand):
            return self.apply("sum", magnitude, a=operand, scope=scope)
        return self._long("long_sum", magnitude, a=self._digits(operand), scope=scope)

    def times(self, operand: Number, factor: int) -> Number:
        if factor == 1:
            return operand
        magnitude, shift = max(operand.magnitude, 1) * factor, 0
        if _are_plain(magnitude, operand):
            return self.apply("times", magnitude, a=operand, factor=factor)
        while factor % self.base == 0:
            factor, shift = factor // self.base, shift + 1
        if factor * self.base >= PLAIN_LIMIT:
            raise LimitError("in ASP, a program's scales and its resolution must be powers of ten")
        operand = self._digits(operand)
        return self._long(
            "long_times", magnitude, operand.places + shift, a=operand, factor=factor, shift=shift
        )

    def minus(self, left: Number, right: Number) -> Number:
        magnitude = left.magnitude + right.magnitude
        if _are_plain(magnitude, left, right):
            return self.apply("minus", magnitude, a=left, b=right)
        return self._long("long_minus", magnitude, a=self._digits(left), b=self._digits(right))

    def divide(self, dividend: Number, divisor: Number, magnitude: int) -> Number:
        """Rounds down. The divisor counts rows of a scope, and `magnitude` bounds the quotient."""
        if not dividend.places:
            return self.apply("divide", magnitude, a=dividend, b=divisor)
        return self._long("long_divide", magnitude, a=self._digits(dividend), b=divisor, base=self.base)

    def strongest(self, rivals: Sequence[Number]) -> Number:
        """The largest, where all are defined."""
        if len(rivals) == 1:
            return rivals[0]
        magnitude = max(rival.magnitude for rival in rivals)
        places = max(rival.places for rival in rivals)
        places = places and max(places, self._places(magnitude))
        alike = [self._lengthened(rival, places) for rival in rivals]
        result = Number(next(self._names), magnitude, places)
        for position, rival in enumerate(alike):
            self.lines.append(instantiate("terms.lp", "rival", t=result, position=position, a=rival))
        self.lines.append(instantiate("terms.lp", "strongest", t=result, rivals=len(rivals)))
        return result

    def _long(self, block: str, magnitude: int, places: int = 1, **arguments: object) -> Number:
        """Use a block of digits.lp. The result has a place for each digit of every operand."""
        key = (block, places, *arguments.items())
        if key not in self._written:
            operands = [each.places for each in arguments.values() if isinstance(each, Number)]
            places = max(places, self._places(magnitude), *operands)
            result = self._written[key] = Number(next(self._names), magnitude, places)
            self.lines.append(instantiate("digits.lp", block, t=result, top=places - 1, **arguments))
            self.lines.append(instantiate("digits.lp", "carry", t=result, top=places - 1, base=self.base))
        return self._written[key]

    def _lengthened(self, number: Number, places: int) -> Number:
        if number.places == places:
            return number
        if not number.places:
            return self._long("lengthen", number.magnitude, places, a=number)
        return self._long("long_times", number.magnitude, places, a=self._digits(number), factor=1, shift=0)

    def _digits(self, number: Number) -> Number:
        """The same number as a long one, with its digits taken apart."""
        number = self._lengthened(number, number.places or self._places(number.magnitude))
        if number not in self._split:
            self._split.add(number)
            self.lines.append(instantiate("digits.lp", "digits", a=number, top=number.places - 1))
        return number

    def _places(self, magnitude: int) -> int:
        places, limit = 1, self.base
        while limit <= magnitude:
            places, limit = places + 1, limit * self.base
        return places


def _are_plain(magnitude: int, *operands: Number) -> bool:
    return magnitude < PLAIN_LIMIT and not any(operand.places for operand in operands)
