"""Integers of any size as binary digits, and sums of them that stay within clingo's 32 bits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from gdlearn.circuits.gates import TRUE
from gdlearn.errors import LimitError

SAFE_BITS = 29
MAX_WEIGHTS = 4_000_000


@dataclass(frozen=True)
class Digits:
    """The binary digits from `first` on of a number in the program, read as an integer from 0 to `high`."""

    name: str
    high: int
    first: int = 0

    @property
    def width(self) -> int:
        return self.high.bit_length()


UNIT = Digits("one", 1)


class Addend(NamedTuple):
    guard: int
    factor: int
    digits: Digits


Form = list[Addend]


def constant(value: int) -> Form:
    return [Addend(TRUE, value, UNIT)]


def times(factor: int, form: Form) -> Form:
    return [Addend(guard, factor * own, digits) for guard, own, digits in form]


def span(form: Form) -> tuple[int, int]:
    """The least and the most that the digits can add up to."""
    fixed = sum(factor for guard, factor, digits in form if guard == TRUE and digits is UNIT)
    others = [factor * digits.high for guard, factor, digits in form if guard != TRUE or digits is not UNIT]
    return fixed + sum(min(each, 0) for each in others), fixed + sum(max(each, 0) for each in others)


class Sums:
    """Writes the facts of `claim_numbers.lp` about numbers and sums."""

    def __init__(self, facts: list[str]) -> None:
        self._facts = facts
        self._names = count()
        self._weights = 0

    def unknown(self, noun: str, low: int, high: int) -> Form:
        """A new number with digits enough for any value from `low` to `high`."""
        digits = Digits(f"{noun}({next(self._names)})", high - low)
        self._facts.append(f"unknown({digits.name},{digits.width}).")
        return [Addend(TRUE, 1, digits), *constant(low)]

    def quotient(self, noun: str, form: Form, divisor: int, low: int, high: int) -> Form:
        """floor(form / divisor), which is known to lie from `low` to `high`."""
        result = self.unknown(noun, low, high)
        self._facts.extend(f"required({each},{TRUE})." for each in self.division(form, divisor, result))
        return result

    def division(self, form: Form, divisor: int, result: Form) -> tuple[int, int]:
        """Two sums that are both 0 or more exactly if `result` is floor(form / divisor)."""
        remainder = [*form, *times(-divisor, result)]
        return self.sum(remainder), self.sum([*constant(divisor - 1), *times(-1, remainder)])

    def sum(self, form: Form) -> int:
        """The name of a sum that is negative exactly if the form is."""
        form = _merged(form)
        if sum(abs(factor) << digits.width for _, factor, digits in form) >> (SAFE_BITS + 1):
            return self._long_sum(form)
        name = next(self._names)
        self.spend(sum(digits.width for _, _, digits in form))
        self._facts.append(
            f"sum({name})."
            + "".join(
                f" part({name},{index},{guard},{factor},{d.name},{d.first},{d.first + d.width - 1})."
                for index, (guard, factor, d) in enumerate(form)
            )
        )
        return name

    def spend(self, weights: int) -> None:
        self._weights += weights
        if self._weights > MAX_WEIGHTS:
            raise LimitError(f"the claim is too large for clingo: it needs over {MAX_WEIGHTS:,} weights")

    def _long_sum(self, form: Form) -> int:
        """Long multiplication and addition. The top limb with its carry has the sign of the whole."""
        bits = max(1, (SAFE_BITS - 2 - sum(digits.width for _, _, digits in form).bit_length()) // 2)
        limbs: dict[int, Form] = defaultdict(list)
        for guard, factor, digits in form:
            self.spend((digits.width // bits + 1) * (factor.bit_length() // bits + 1))
            for place, limb in enumerate(_limbs(factor, bits)):
                for shift, piece in enumerate(_pieces(digits, bits)):
                    limbs[place + shift].append(Addend(guard, limb, piece))
        carry: Form = []
        for place in range(max(limbs)):
            column = [*limbs[place], *carry]
            low, high = span(column)
            carry = self.quotient("carry", column, 1 << bits, low >> bits, high >> bits)
        return self.sum([*limbs[max(limbs)], *carry])


def _merged(form: Iterable[Addend]) -> Form:
    factors: dict[tuple[int, Digits], int] = defaultdict(int)
    for guard, factor, digits in form:
        factors[guard, digits] += factor
    return [
        Addend(guard, factor, digits) for (guard, digits), factor in factors.items() if factor * digits.high
    ]


def _limbs(factor: int, bits: int) -> Iterator[int]:
    for place in range(0, factor.bit_length(), bits):
        limb = (abs(factor) >> place) % (1 << bits)
        yield limb if factor > 0 else -limb


def _pieces(digits: Digits, bits: int) -> Iterator[Digits]:
    if digits is UNIT:
        yield UNIT
        return
    for place in range(0, digits.width, bits):
        yield Digits(digits.name, min(digits.high >> place, (1 << bits) - 1), digits.first + place)
