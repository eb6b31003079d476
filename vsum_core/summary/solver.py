"""The best sequence of clips, exactly, by dynamic programming.

Time runs in slots, on the timeline and along the tape of footage. Within a clip, offset = tape slot −
timeline slot is constant, and since clips only go forwards it never falls. So the state is (cut point,
offset), and the best clip before is a running maximum.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

FORBIDDEN = -np.inf
OUT_OF_ORDER = -50.0


@dataclass(frozen=True)
class Problem:
    """Rewards over K cut points and N tape slots. FORBIDDEN rules a choice out."""

    slots: np.ndarray  # (K,) the timeline slot of each cut point, from 0
    endings: np.ndarray  # (K,) whether the edit may stop there; it stops at the last that can be reached
    # passage(k, first, stop): showing the tape from each of these slots, between cut points k and k + 1.
    passage: Callable[[int, int, int], np.ndarray]
    clips: np.ndarray  # (K, J) a clip that ends on cut point k and starts j + 1 points earlier
    entry: np.ndarray  # (N,) a clip that starts on this tape slot
    exit: np.ndarray  # (N,) a clip that ends just before it
    # (latest, reward): a clip that starts on slot n may follow one that ended by latest[n], for that reward.
    jumps: list[tuple[np.ndarray, float]]
    # (start, end): some clip must start by the one tape slot and end no sooner than the other.
    required: list[tuple[int, int]] = field(default_factory=list)
    # At a cut point, the tape slots by which the clip before should end and from which the next should start.
    anchors: dict[int, tuple[int, int]] = field(default_factory=dict)
    band: np.ndarray | None = None  # (K, 2) the offsets to try, never falling; without it, all


@dataclass(frozen=True)
class Choice:
    first: int  # cut points
    last: int
    slot: int  # on the tape, shown at `first`


def solve(problem: Problem) -> list[Choice]:
    """The clips with the highest total reward, or none if no ending can be reached."""
    return _Search(problem).best_path()


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.size = problem, len(problem.entry)
        slots = problem.slots
        band = np.tile([0, self.size], (len(slots), 1)) if problem.band is None else problem.band
        # The tape slots in play at each cut point.
        self.windows = (band + slots[:, None]).clip(0, self.size).tolist()
        self.totals: list[np.ndarray] = []  # at each cut point: the best edit so far that ends on each slot
        edges = sorted({0, self.size, *(start + 1 for start, _ in problem.required)})
        # From one stretch of the tape to the next, the clip before has to have reached further.
        self.stretches = [
            (first, stop, max((end for start, end in problem.required if start < first), default=0))
            for first, stop in pairwise(edges)
        ]

    def best_path(self) -> list[Choice]:
        self._fill()
        must_reach = max((end for _, end in self.problem.required), default=0)
        for cut in np.flatnonzero(self.problem.endings[1:])[::-1] + 1:
            if (end := self._best_end(cut, must_reach, self.size - 1)[1]) is not None:
                return self._trace_back(int(cut), end)
        return []

    def _fill(self) -> None:
        problem = self.problem
        reach = problem.clips.shape[1]
        # Row k % reach holds, by offset, the best edits whose last clip opened at cut point k and still runs.
        running = np.full((reach, self.size), FORBIDDEN, np.float32)
        for cut, (first, stop) in enumerate(self.windows):
            slot = int(problem.slots[cut])
            offsets = slice(first - slot, max(stop - slot, 0)) if stop > first else slice(0, 0)
            total = np.full(stop - first, FORBIDDEN, np.float32)
            for back in np.flatnonzero(problem.clips[cut, :cut] > FORBIDDEN):
                np.maximum(
                    total, running[(cut - 1 - back) % reach, offsets] + problem.clips[cut, back], out=total
                )
            total += problem.exit[first:stop]
            if cut in problem.anchors:
                total[max(0, problem.anchors[cut][0] + 1 - first) :] += OUT_OF_ORDER
            self.totals.append(total)
            if cut + 1 < len(self.windows):
                running[cut % reach, offsets] = self._openings(cut, first, stop)
                running[:, offsets] += problem.passage(cut, first, stop)

    def _openings(self, cut: int, first: int, stop: int) -> np.ndarray:
        """The best total with which a clip can start at this cut point on each of these slots."""
        problem, (window_start, window_stop) = self.problem, self.windows[cut]
        best = np.full(stop - first, FORBIDDEN, np.float32)
        for start, end, must_reach in self.stretches:
            start, end = max(start, first), min(end, stop)
            if start >= end:
                continue
            part = best[start - first : end - first]
            if cut == 0:
                part[:] = FORBIDDEN if must_reach else 0
                continue
            earliest = max(must_reach, window_start)
            totals = self.totals[cut][earliest - window_start : min(end, window_stop) - window_start]
            so_far = np.maximum.accumulate(np.concatenate([np.full(1, FORBIDDEN, np.float32), totals]))
            for latest, reward in problem.jumps:
                np.maximum(
                    part, so_far.take(latest[start:end] + (1 - earliest), mode="clip") + reward, out=part
                )
        if cut in problem.anchors:
            best[: max(0, problem.anchors[cut][1] - first)] += OUT_OF_ORDER
        return best + problem.entry[first:stop]

    def _best_end(self, cut: int, earliest: int, latest: int) -> tuple[float, int | None]:
        first = self.windows[cut][0]
        skipped = max(earliest - first, 0)
        totals = self.totals[cut][skipped : max(latest + 1 - first, 0)]
        if not len(totals) or totals[best := int(totals.argmax())] == FORBIDDEN:
            return FORBIDDEN, None
        return float(totals[best]), first + skipped + best

    def _best_before(self, cut: int, slot: int) -> tuple[float, int | None]:
        """`_openings` for one slot, and where the clip before ends."""
        problem = self.problem
        must_reach = max((end for start, end in problem.required if start < slot), default=0)
        own = float(problem.entry[slot]) + (OUT_OF_ORDER if slot < problem.anchors.get(cut, (0, 0))[1] else 0)
        if cut == 0:
            return (FORBIDDEN if must_reach else own), None
        options = [
            (*self._best_end(cut, must_reach, int(latest[slot])), reward) for latest, reward in problem.jumps
        ]
        total, end, reward = max(options, key=lambda option: option[0] + option[2])
        return total + reward + own, end

    def _trace_back(self, last: int, end: int | None) -> list[Choice]:
        problem, path = self.problem, []
        while end is not None:
            options, shown = [], 0.0
            known = float(self.totals[last][end - self.windows[last][0]] - problem.exit[end])
            for first in range(last - 1, max(last - 1 - problem.clips.shape[1], -1), -1):
                slot = end - int(problem.slots[last] - problem.slots[first])
                if not self.windows[first][0] <= slot < self.windows[first][1]:
                    break
                shown += float(problem.passage(first, slot, slot + 1)[0])
                if (reward := shown + problem.clips[last, last - 1 - first]) > FORBIDDEN:
                    before, earlier_end = self._best_before(first, slot)
                    options.append((reward + before, first, slot, earlier_end))
                    if last not in problem.anchors and math.isclose(reward + before, known, rel_tol=1e-6):
                        break
            _, first, slot, end = max(options, key=lambda option: option[0])
            path.append(Choice(first, last, slot))
            last = first
        return path[::-1]
