"""The time limit, shared out among the stages."""

from time import monotonic


class OutOfTime(Exception):
    """Unwinds a stage to the last point at which it had a usable result."""


class Clock:
    """`fired` records that some stage stopped early, so that the model may depend on timing."""

    def __init__(self, limit: float | None) -> None:
        self.started = monotonic()
        self.limit = limit
        self.deadline: float | None = None
        self.fired = False

    def allow(self, share: float) -> None:
        """Let the next stage run until this share of the whole limit has passed."""
        self.deadline = None if self.limit is None else self.started + share * self.limit

    def expired(self, needed: float = 0) -> bool:
        """Whether the stage is out of time, or has less than `needed` for a step that cannot be stopped."""
        late = self.deadline is not None and monotonic() + needed > self.deadline
        self.fired |= late
        return late

    def check(self, needed: float = 0) -> None:
        if self.expired(needed):
            raise OutOfTime

    @property
    def elapsed(self) -> float:
        return monotonic() - self.started
