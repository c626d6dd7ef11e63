"""Bounds that read well."""

import math
from decimal import Decimal
from fractions import Fraction


def roundest_between(inside: Decimal, outside: Decimal) -> Decimal:
    """The shortest decimal from `inside` up to but not including `outside`; of several, the most central."""
    near, far = Fraction(inside), Fraction(outside)
    middle = (near + far) / 2
    exponent = max(inside.adjusted(), outside.adjusted()) + 1
    while True:
        unit = Fraction(10) ** exponent
        below = math.floor(middle / unit)
        for multiple in sorted((below, below + 1), key=lambda each: abs(each * unit - middle)):
            candidate = Decimal(f"{multiple}e{exponent}")
            # A raw feature is compared as a double, so the bound must differ from `outside` as one too.
            distinct = float(candidate) != float(outside) or multiple * unit == near
            if min(near, far) <= multiple * unit <= max(near, far) and multiple * unit != far and distinct:
                return candidate
        exponent -= 1
