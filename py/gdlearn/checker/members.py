"""The least values of a scope's members: those that count in every H, and those that count in some."""

from bisect import bisect_left
from itertools import accumulate


class Members:
    """With a `base`, these members replace the base's of the same name, so that a hub's are not copied."""

    __slots__ = ("base", "certain", "held", "layers", "possible", "total")

    def __init__(
        self, certain: dict[int, int], possible: dict[int, int], base: "Members | None" = None
    ) -> None:
        self.certain, self.possible, self.base = certain, possible, base
        self.total, self.held = sum(certain.values()), len(certain)
        # The possible values are those of the layers with the sign 1, less those with the sign -1.
        self.layers: list[tuple[int, list[int], list[int]]] = []
        if base is not None:
            self.layers += base.layers
            self._add(-1, [old for member in certain | possible if (old := base.value(member)) is not None])
            self.total, self.held = self.total + base.total, self.held + base.held
        self._add(1, list(possible.values()))

    def _add(self, sign: int, values: list[int]) -> None:
        if values:
            values.sort()
            self.layers.append((sign, values, [0, *accumulate(values)]))

    def value(self, member: int) -> int | None:
        """A member's value, if the member is possible and not certain."""
        if self.base is None or member in self.possible or member in self.certain:
            return self.possible.get(member)
        return self.base.value(member)

    def certain_values(self) -> list[int]:
        """Their sum is `total`, and their number is `held`."""
        return [*self.certain.values(), *(self.base.certain_values() if self.base else ())]

    def below(self, bar: int) -> tuple[int, int]:
        """The total and the number of the possible values under `bar`."""
        total = count = 0
        for sign, ascending, sums in self.layers:
            k = bisect_left(ascending, bar)
            total, count = total + sign * sums[k], count + sign * k
        return total, count

    def smallest(self) -> list[int]:
        """The smallest possible value, if there is one."""
        replaced = sum(len(ascending) for sign, ascending, _ in self.layers if sign < 0)
        candidates = sorted(value for _, ascending, _ in self.layers for value in ascending[: replaced + 1])
        return next(([value] for value in candidates if self.below(value + 1)[1]), [])
