"""The meaning of single tokens, and errors that point at a place in the text."""

import json
from decimal import Decimal
from typing import TypeAlias

from lark import Token, Tree

from gdlearn.errors import ModelError
from gdlearn.language.syntax import Label

MAX_DIGITS = 60
MAX_EXPONENT = 307

Branch: TypeAlias = Tree[Token]


def error(place: Branch | Token, reason: str) -> ModelError:
    where = place.meta if isinstance(place, Tree) else place
    return ModelError(reason, where.line or 1, where.column or 1)


def text(token: Token) -> str:
    """A bare name as it stands, or a quoted one with JSON's escapes."""
    if token.type != "TEXT":
        return str(token)
    try:
        return str(json.loads(token, strict=False))
    except json.JSONDecodeError:
        raise error(token, f"{token} has a bad escape; write a backslash as \\\\") from None


def number(token: Token) -> Decimal:
    exponent = token.lower().partition("e")[2]
    if len(token) > MAX_DIGITS or len(exponent) > 5 or abs(Decimal(token).adjusted()) > MAX_EXPONENT:
        raise error(
            token, f"a number has at most {MAX_DIGITS} characters and an exponent within ±{MAX_EXPONENT}"
        )
    return Decimal(token)


def whole_number(token: Token, what: str, least: int, most: int) -> int:
    value = number(token)
    if value != int(value) or not least <= value <= most:
        raise error(token, f"{what} must be a whole number from {least} to {most}, not {token}")
    return int(value)


def power_of_ten(token: Token, what: str) -> Decimal:
    value = number(token)
    if value != Decimal(f"1e{value.adjusted()}"):
        raise error(token, f"{what} must be a power of ten, such as 0.01, not {token}")
    return value


def label(token: Token) -> Label:
    return whole_number(token, "an unquoted class", 0, 2**62) if token.type == "NUMBER" else text(token)
