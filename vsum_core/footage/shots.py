"""A scan's shots: the stretches between its cuts, fades and dissolves."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vsum_core.analysis.analyst import Analyst, Task
from vsum_core.footage.fades import transitions_in
from vsum_core.footage.scan import Interval, Scan, merged
from vsum_core.footage.scanning import CHUNK_SECONDS, look_task, run_looks
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.suspects import packet_jumps, suspect_gaps

# Up to this size a frame costs less to decode than the doubt about it is worth.
SMALL_PIXELS = 440_000
_EDGE_SECONDS = 0.25  # a fade that ends this near to an end of the scan parts nothing


@dataclass(frozen=True)
class Shot:
    start: float
    end: float


def shots_of(scan: Scan) -> list[Shot]:
    """The shots as far as they are known. They tile the scan."""
    cuts, boundaries = scan.cuts, []
    for transition in transitions_in(scan):
        own = np.array(transition.boundaries)
        inside = (cuts > transition.start - 0.1) & (cuts < transition.end + 0.1)
        # Where a hard cut goes to or from the black of a fade, it knows the very frame.
        exact = np.r_[cuts[inside], scan.frame_times[np.searchsorted(scan.frame_times[:-1], own - 1e-3)]]
        boundaries += [exact[np.argmax(np.abs(exact - time) < 0.15)] for time in own]
        cuts = cuts[~inside]
    inner = [time for time in boundaries if scan.start + _EDGE_SECONDS < time < scan.end - _EDGE_SECONDS]
    edges = [scan.start, *np.union1d(cuts, inner).tolist(), scan.end]
    return [Shot(start, end) for start, end in pairwise(edges)]


def transitions(scan: Scan) -> list[Interval]:
    """The fades and dissolves in what has been seen."""
    spans = [(max(found.start, scan.start), min(found.end, scan.end)) for found in transitions_in(scan)]
    return list(merged([(start, end) for start, end in spans if start < end]))


def with_every_cut(shoot: Shoot, analyst: Analyst) -> Shoot:
    """Decode wherever a cut may hide, so that `shots_of` is complete."""
    scans = [reel.scan for reel in shoot.reels]
    plans = [_whole_looks(scan) if is_small(scan) else _suspect_looks(scan) for scan in scans]
    return shoot.with_scans(run_looks(scans, plans, analyst, "Finding cuts"))


def is_small(scan: Scan) -> bool:
    return scan.info.width * scan.info.height <= SMALL_PIXELS


def _whole_looks(scan: Scan) -> list[Task]:
    return [look_task(scan.info, *span, math.inf) for span in _joined(scan.unseen(scan.gaps()))]


def _suspect_looks(scan: Scan) -> list[Task]:
    """Each stops at the cut that explains its last gap, unless the packets hint at another after it."""
    tasks, hints = [], packet_jumps(scan)
    for start, end in _joined(suspect_gaps(scan)):
        row = int(np.searchsorted(scan.samples.times, end - 1e-3))
        if row == len(scan.samples):
            tasks.append(look_task(scan.info, start, end, math.inf))
            continue
        last_gap = max(start, float(scan.samples.times[max(row - 1, 0)]))
        not_before = float(hints[hints < end + 1e-3].max(initial=last_gap))
        arguments = (
            round(start, 6),
            round(end, 6),
            round(not_before, 6),
            scan.samples.thumbnails[row].tobytes(),
        )
        tasks.append(Task("vsum_core.footage.closer_look:look_until_cut", scan.info, arguments, end - start))
    return tasks


def _joined(gaps: list[Interval]) -> list[Interval]:
    """Neighbours are decoded in one go, but no more than a chunk of them, so that the work spreads."""
    spans: list[Interval] = []
    for start, end in gaps:
        if spans and spans[-1][1] == start and spans[-1][0] // CHUNK_SECONDS == start // CHUNK_SECONDS:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
