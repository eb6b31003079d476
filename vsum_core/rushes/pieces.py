"""Stretches of the footage, with the verdict on each. From step to step they tile the reels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vsum_core.edit import Reason
from vsum_core.footage.scan import Interval, Samples, merged

SLIVER = 2e-3  # in seconds: two times this near are the same


@dataclass(frozen=True)
class Piece:
    reel: int  # into Shoot.reels
    start: float
    end: float
    reason: Reason | None = None  # None while it is kept
    why: str = ""
    group: int | None = None
    required: bool = False  # the user asked for it

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def rows(self, samples: Samples) -> slice:
        """Its samples among those of its reel."""
        first, last = np.searchsorted(samples.times, [self.start - SLIVER, self.end - SLIVER]).tolist()
        return slice(first, last)

    def rows_or_nearest(self, samples: Samples) -> slice:
        """A piece that lies between two samples borrows one of them."""
        rows = self.rows(samples)
        nearest = (
            int(np.abs(samples.times - (self.start + self.end) / 2).argmin())
            if rows.start == rows.stop
            else None
        )
        return rows if nearest is None else slice(nearest, nearest + 1)

    def overlap(self, ranges: Sequence[Interval]) -> float:
        return sum(part.seconds for part, inside in self.split(ranges) if inside)

    def split(self, ranges: Sequence[Interval]) -> Iterator[tuple["Piece", bool]]:
        """Its parts in order, and whether each lies inside the ranges."""
        position = self.start
        for first, last in merged(list(ranges)):
            if min(last, self.end) - max(first, position) > SLIVER:
                if first > position + SLIVER:
                    yield replace(self, start=position, end=first), False
                    position = first
                end = last if last < self.end - SLIVER else self.end
                yield replace(self, start=position, end=end), True
                position = end
        if position < self.end:
            yield replace(self, start=position), False

    def marked(self, ranges: Sequence[Interval], **verdict: Any) -> list["Piece"]:
        """Its parts, with the verdict passed on those inside the ranges."""
        return [replace(part, **verdict) if inside else part for part, inside in self.split(ranges)]
