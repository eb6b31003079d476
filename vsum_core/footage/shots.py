"""A scan's shots: the stretches between its boundaries."""

from dataclasses import dataclass
from itertools import pairwise

from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.scan import Interval, Scan
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.suspects import suspect_gaps


@dataclass(frozen=True)
class Shot:
    start: float
    end: float


def shots_of(scan: Scan) -> list[Shot]:
    """The shots as far as they are known. They tile the scan."""
    return [Shot(start, end) for start, end in pairwise([scan.start, *scan.cuts.tolist(), scan.end])]


def with_every_cut(shoot: Shoot, analyst: Analyst) -> Shoot:
    """Decode wherever a cut may hide, so that `shots_of` is complete."""
    return shoot.look_closer([suspect_gaps(reel.scan) for reel in shoot.reels], analyst, take_samples=True)


def transitions(scan: Scan) -> list[Interval]:
    """The fades and dissolves in what has been seen."""
    return []
