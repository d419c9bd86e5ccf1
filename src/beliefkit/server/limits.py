"""Limits on size and rate. Each server process counts for itself, in memory."""

import time
from collections import OrderedDict
from dataclasses import dataclass

from beliefkit.server.refusals import Refusal

REMEMBERED = 20_000
"""The most addresses, tokens or open pages that one process keeps track of."""


@dataclass(frozen=True)
class Rate:
    """Up to `burst` at once, and then `per_second`."""

    burst: int
    per_second: float


@dataclass(frozen=True)
class Limits:
    """What the server refuses. The defaults are far above what a lab of 100 behind one address sends."""

    body_bytes: int = 256_000
    state_bytes: int = 16_000
    """The saved state of an input, in one edit."""
    edits_per_page: int = 5000
    per_respondent: Rate = Rate(1000, 200)
    """Calls of the API with one token."""
    per_address: Rate = Rate(20_000, 1000)
    """Requests from one address, other than edits on a page that is open."""
    starts_per_address: Rate = Rate(5000, 20)


class RateLimit:
    """A token bucket for each of the most recent keys."""

    def __init__(self, rate: Rate) -> None:
        self.rate = rate
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, key: str) -> None:
        """Count one request, or refuse it."""
        burst, per_second = self.rate.burst, self.rate.per_second
        now = time.monotonic()
        left, then = self._buckets.pop(key, (burst, now))
        left = min(burst, left + (now - then) * per_second)
        self._buckets[key] = (left - (left >= 1), now)
        if len(self._buckets) > REMEMBERED:
            self._buckets.popitem(last=False)
        if left < 1:
            raise Refusal("too_fast")
