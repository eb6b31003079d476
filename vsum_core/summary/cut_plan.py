"""Where on the timeline an edit may cut, and what it wants between the cuts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from vsum_core.edit import Clip
from vsum_core.settings import PRESET_PACE, Settings

# How good a place each is for a cut.
SECTION, PHRASE, BAR, HALF_BAR, BEAT, NO_BEAT, LAST_RESORT = 1.2, 1.05, 0.8, 0.45, 0.0, -0.4, -10.0

_SHORTEST_SECONDS = 0.5
_FASTEST_PACE_WITH_WHOLE_CLIPS = 2.0


@dataclass(frozen=True)
class CutPlan:
    fps: Fraction
    # For each cut point:
    closes: np.ndarray  # the frame on which a clip would end
    opens: np.ndarray  # the frame on which the next would start: later, where a locked clip lies between
    strength: np.ndarray
    is_forced: np.ndarray
    endings: np.ndarray  # where the edit may stop if footage runs out
    # For each passage between two cut points:
    ideal_seconds: np.ndarray  # a clip's length
    energy: np.ndarray
    emphasis: np.ndarray

    shortest_seconds: float
    longest_seconds: float
    length_octaves: float  # how far from its ideal length a clip still earns something

    @property
    def frames(self) -> int:
        return int(self.opens[-1])

    def elapsed_frames(self) -> np.ndarray:
        """At each cut point, not counting locked clips."""
        return np.r_[0, np.cumsum(self.closes[1:] - self.opens[:-1])]

    def expected_clips(self) -> float:
        return float((np.diff(self.elapsed_frames()) / float(self.fps) / self.ideal_seconds).sum())

    def progress(self) -> np.ndarray:
        """Through the story, at each cut point. Quick passages have more clips, and so cover more."""
        clips = np.r_[0, np.cumsum((self.closes[1:] - self.opens[:-1]) / np.sqrt(self.ideal_seconds))]
        return clips / clips[-1]

    def around(self, locked: Sequence[Clip]) -> "CutPlan":
        """The plan for what the locked clips, which are in order, leave free."""
        if not locked:
            return self
        blocks: list[list[int]] = []
        for clip in locked:
            if blocks and blocks[-1][1] == clip.start:
                blocks[-1][1] = clip.end
            else:
                blocks.append([clip.start, clip.end])
        margin = self.shortest_seconds * self.fps
        points = [(start, end, BAR, True, end == locked[-1].end) for start, end in blocks]
        for index, frame in enumerate(self.closes.tolist()):
            room = 1 if index in (0, len(self.closes) - 1) else margin
            if all(frame <= start - room or frame >= end + room for start, end in blocks):
                is_ending = self.endings[index] and frame > locked[-1].end
                points.append((frame, frame, self.strength[index], self.is_forced[index], is_ending))
        closes, opens, strength, is_forced, endings = map(np.array, zip(*sorted(points), strict=True))
        passages = (np.searchsorted(self.opens, opens[:-1], "right") - 1).clip(max=len(self.energy) - 1)
        return replace(
            self,
            closes=closes,
            opens=opens,
            strength=strength,
            is_forced=is_forced,
            endings=endings,
            ideal_seconds=self.ideal_seconds[passages],
            energy=self.energy[passages],
            emphasis=self.emphasis[passages],
        )


def pace_of(settings: Settings) -> float:
    return settings.pace * PRESET_PACE[settings.preset]


def shortest_clip_seconds(settings: Settings) -> float:
    return _SHORTEST_SECONDS / max(1.0, pace_of(settings) / _FASTEST_PACE_WITH_WHOLE_CLIPS)
