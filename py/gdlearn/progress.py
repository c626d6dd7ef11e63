"""How long work tells its caller where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with a stage's name, its finished steps and all its steps."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
