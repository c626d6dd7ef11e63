"""A solver's answer about a claim."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Decision:
    """Where the claim is false, `nodes` and `edges` are the rows of a graph that holds the evidence and
    breaks the claim. Where it is unknown, `reason` says which limit was reached.
    """

    status: Literal["holds", "false", "unknown"]
    nodes: frozenset[int] = frozenset()
    edges: frozenset[int] = frozenset()
    reason: str = ""
