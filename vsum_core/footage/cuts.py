"""Hard cuts: where the mutual information of successive frames falls below its local level (Bai et al.).

That alone also fires at flashes, jolts and fast pans, and misses jump cuts. So a cut must last, and must
leave far more that motion cannot explain than its neighbours do.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vsum_core.footage.frame_distance import (
    Glance,
    difference,
    information_lost,
    peak_difference,
    unexplained_by_motion,
)

CUT_PICTURE_SIZE = (96, 54)
FLASH_SECONDS = 0.17

_WINDOW_SECONDS = 0.5  # on each side
_MIN_WINDOW_STEPS = 3
_REPEAT_SECONDS = 0.11  # so long may a frame be shown again, when footage is conformed to a higher rate
_REPEAT_DIFFERENCE = 0.02
_MIN_DIFFERENCE = 0.085
_NEW_SCENE = 0.6  # unexplained by motion; unrelated pictures give about 1
_NEW_VIEW = 0.3
_NEW_FRAMING = 0.35  # in difference
_ALL_LOST = 0.85  # of the information
_MIN_PEAK_LEVELS = 24
_NOISE = 0.01


@dataclass(eq=False)
class Step:
    """From one frame to the next that is not a repeat of it."""

    before: Glance
    after: Glance
    difference: float
    is_break: bool = False  # a cut or a flash, which says nothing of the usual level

    @property
    def time(self) -> float:
        return self.after.time

    @property
    def seconds(self) -> float:
        return self.after.time - self.before.time

    @cached_property
    def unexplained(self) -> float:
        return unexplained_by_motion(self.before, self.after)

    @cached_property
    def information_lost(self) -> float:
        return information_lost(self.before, self.after)


class CutFinder:
    """Takes frames in order, keeps only the latest, and judges each once it has seen what follows."""

    def __init__(self) -> None:
        self.cuts: list[float] = []
        self._last: Glance | None = None
        self._steps: list[Step] = []
        self._doubts: list[Step] = []

    @property
    def doubts(self) -> list[float]:
        """The times of the frames that may yet turn out to be cuts."""
        return [step.time for step in self._doubts]

    def add(self, glance: Glance) -> None:
        if self._last:
            step = Step(self._last, glance, difference(self._last, glance))
            if step.difference < _REPEAT_DIFFERENCE and step.seconds < _REPEAT_SECONDS:
                return
            self._steps.append(step)
            if step.difference > _MIN_DIFFERENCE and _stands_out(step, self._side(step, -1)):
                self._doubts.append(step)
        self._last = glance
        while self._doubts and self._side(self._doubts[0], 1)[-1:] not in ([], self._steps[-1:]):
            self._judge(self._doubts.pop(0))
        if len(self._steps) > 600:
            del self._steps[: min([200, *(self._steps.index(step) for step in self._doubts)])]

    def has_left_scene(self) -> bool:
        """Whether an unmistakable cut has outlasted any flash, so that no more frames are needed for it."""
        return any(
            step.difference > _NEW_SCENE
            and self._steps[-1].time - step.time >= FLASH_SECONDS
            and step.unexplained > _NEW_SCENE
            and self._is_cut(step)
            for step in self._doubts
        )

    def finish(self) -> None:
        while self._doubts:
            self._judge(self._doubts.pop(0))

    def _judge(self, step: Step) -> None:
        if self._is_cut(step):
            self.cuts.append(step.time)

    def _is_cut(self, step: Step) -> bool:
        sides = self._side(step, -1), self._side(step, 1)
        if not _stands_out(step, sides[1]):
            return False
        if self._is_flash(step):
            step.is_break = True
            return False
        usual = [[other for other in side if not other.is_break] for side in sides]
        step.is_break = _loses_information(step, usual) and (
            _is_new_view(step, usual) or _is_jump(step, usual) or _is_reframing(step, usual)
        )
        return step.is_break

    def _side(self, step: Step, direction: int) -> list[Step]:
        """The steps before or after one, nearest first."""
        place = len(self._steps) - 1 - self._steps[::-1].index(step)
        side: list[Step] = []
        for other in self._steps[place::direction][1:]:
            if abs(other.time - step.time) > _WINDOW_SECONDS and len(side) >= _MIN_WINDOW_STEPS:
                break
            side.append(other)
        return side

    def _is_flash(self, step: Step) -> bool:
        """Whether the picture from just before comes back just after."""
        near = [other for other in self._steps if abs(other.time - step.time) <= FLASH_SECONDS]
        pairs = [(step.before, other.after) for other in near if other.time > step.time]
        pairs += [(other.before, step.after) for other in near if other.time < step.time]
        likeliest = sorted(pairs, key=lambda pair: difference(*pair))[:2]
        return any(unexplained_by_motion(*pair) < 0.5 * step.unexplained for pair in likeliest)


def _stands_out(step: Step, side: list[Step]) -> bool:
    """A cheap first test, which every cut passes."""
    return not side or step.difference > min(1.25 * _level([other.difference for other in side]), 0.9)


def _level(values: list[float]) -> float:
    """The second highest, since the highest may be another cut."""
    return sorted(values)[-2:][0] if values else 0.0


def _loses_information(step: Step, sides: list[list[Step]]) -> bool:
    """The paper's test, against the mean and deviation of the calmer side."""
    losses = [[other.information_lost for other in side[:5]] for side in sides if side]
    return not losses or any(step.information_lost > np.mean(side) + np.std(side) for side in losses)


def _is_new_view(step: Step, sides: list[list[Step]]) -> bool:
    """Much changes that motion cannot explain, and far more than in the steps around."""
    if step.unexplained < _NEW_VIEW:
        return False
    adjacent = sorted(side[0].unexplained for side in sides if side)
    if step.unexplained > _NEW_SCENE and step.unexplained > 4 * max(adjacent, default=0):
        return True
    # In violent motion the flow explains little, and the mutual information has to decide.
    highest_loss = max((other.information_lost for side in sides for other in side[:5]), default=0)
    factor = 1.7 if step.information_lost > max(highest_loss + 0.15, _ALL_LOST) else 2.6
    return step.unexplained > factor * (max(_unexplained_level(side) for side in sides) + _NOISE)


def _is_jump(step: Step, sides: list[list[Step]]) -> bool:
    """Little changes, as between two takes from a tripod, but nothing else nearby comes close to it."""
    others = [
        other for side in sides for other in side if other.difference < max(_NEW_SCENE, 2 * step.difference)
    ]
    peak = peak_difference(step.before, step.after)
    if len(others) < 2 * _MIN_WINDOW_STEPS or peak < _MIN_PEAK_LEVELS:
        return False
    # After dropped frames there is more time for things to move in.
    highest = max(other.difference * max(1, step.seconds / other.seconds) ** 0.5 for other in others)
    by_difference = step.difference / (highest + _NOISE)
    by_residue = step.unexplained / (_unexplained_level(others) + _NOISE)
    if by_difference < 2 or by_residue < 1.3:
        return False
    # The flow can follow a small figure to its new place, but the spot that it left stands out.
    highest_peak = max(peak_difference(other.before, other.after) for other in others)
    return by_difference * by_residue > 5.5 or peak > 1.8 * highest_peak


def _is_reframing(step: Step, sides: list[list[Step]]) -> bool:
    """The picture shifts at a stroke. Motion explains that, but a camera would have had to speed up first."""
    if step.difference < _NEW_FRAMING or min(map(len, sides)) < _MIN_WINDOW_STEPS:
        return False
    adjacent = [
        other.difference * max(1, step.seconds / other.seconds) for side in sides for other in side[:2]
    ]
    highest = max(_level([other.difference for other in side]) for side in sides)
    return step.difference > max(3.3 * max(adjacent), 2.1 * highest)


def _unexplained_level(steps: list[Step]) -> float:
    """Optical flow is costly, so only the nearest and the largest steps are measured."""
    largest = sorted(steps, key=lambda step: -step.difference)[:3]
    return _level([step.unexplained for step in {*steps[:1], *largest}])
