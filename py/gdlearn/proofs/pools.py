"""The lower bounds of a scope's other members: those that surely count, and those that may."""

from bisect import bisect_left
from collections.abc import Iterator
from heapq import merge
from itertools import accumulate
from operator import itemgetter

_VALUE = itemgetter(1)


class Pool:
    __slots__ = ("_ascending", "_best", "_ranked", "_sums", "forced", "optional", "total")

    def __init__(self, forced: dict[int, int], optional: dict[int, int]) -> None:
        self.forced, self.optional = forced, optional
        self.total = sum(forced.values())
        self._ascending = sorted(optional.values())
        self._sums = (0, *accumulate(self._ascending))
        self._ranked: list[tuple[int, int]] | None = None
        self._best: list[tuple[int, int]] | None = None

    def value(self, member: int) -> int | None:
        """The bound of a member, if it is optional."""
        return self.optional.get(member)

    def below(self, bar: int | None) -> tuple[int, int]:
        """The total and the number of the optional values under `bar`, or of them all."""
        taken = len(self._ascending) if bar is None else bisect_left(self._ascending, bar)
        return self._sums[taken], taken

    def least(self) -> list[int]:
        """The smallest optional value, if there is one."""
        return self._ascending[:1]

    def ranked(self, falling: bool = False) -> Iterator[tuple[int, int]]:
        """The optional members with their values, in order of value."""
        if self._ranked is None:
            self._ranked = sorted(self.optional.items(), key=_VALUE)
        return reversed(self._ranked) if falling else iter(self._ranked)

    def best_forced(self) -> list[tuple[int, int]]:
        """The largest forced value with its member negated, so that the first wins a tie; or nothing."""
        if self._best is None:
            self._best = [max((low, -member) for member, low in self.forced.items())] if self.forced else []
        return self._best


class PatchedPool(Pool):
    """A large shared pool with new bounds for a few members. It spares each claim a copy at a hub."""

    __slots__ = ("_replaced", "_shared")

    def __init__(self, shared: Pool, forced: dict[int, int], optional: dict[int, int]) -> None:
        super().__init__(forced, optional)
        old = shared.optional
        self._shared = shared
        self._replaced = Pool({}, {member: old[member] for member in forced | optional if member in old})

    def value(self, member: int) -> int | None:
        is_patched = member in self.forced or member in self.optional
        return super().value(member) if is_patched else self._shared.value(member)

    def below(self, bar: int | None) -> tuple[int, int]:
        shared, old, new = self._shared.below(bar), self._replaced.below(bar), super().below(bar)
        return shared[0] - old[0] + new[0], shared[1] - old[1] + new[1]

    def least(self) -> list[int]:
        first = next(self.ranked(), None)
        return [] if first is None else [first[1]]

    def ranked(self, falling: bool = False) -> Iterator[tuple[int, int]]:
        kept = (pair for pair in self._shared.ranked(falling) if pair[0] not in self._replaced.optional)
        return iter(merge(kept, super().ranked(falling), key=_VALUE, reverse=falling))
