"""Whether two shots of one set-up show the same action: the same movements, in the same places and order."""

from dataclasses import dataclass

import numpy as np

from vsum_core.footage.faces import face_probability
from vsum_core.rushes.framing import detail, gaussian
from vsum_core.rushes.matching import Match, View
from vsum_core.rushes.warping import best_course, unit

_MIN_SAMPLES = 4  # fewer have no order to speak of
_STILL_FLOW = 0.1  # in thumbnail pixels a second, at the liveliest spot


@dataclass(frozen=True)
class Course:
    """How well the shorter shot follows the longer, from about 0 for chance to 1."""

    forwards: float
    backwards: float

    @property
    def is_reversed(self) -> bool:
        return self.backwards > self.forwards + 0.25

    def is_above(self, level: float) -> bool:
        return self.forwards >= max(level, self.backwards + 0.1)


def by_samples(match: Match) -> bool | None:
    """The verdict that the scan's samples allow, or None where they leave doubt."""
    if min(len(match.shorter.samples), len(match.longer.samples)) < _MIN_SAMPLES:
        return None
    course = _course(*_changes(match))
    if course.is_reversed and course.backwards > 0.5:
        return False
    return True if course.is_above(0.55) and not addresses_the_camera(match) else None


def by_flow(match: Match, shorter: np.ndarray, longer: np.ndarray) -> bool:
    """From the two shots' optical flow, which tells apart actions that samples a second apart cannot."""
    flows = [_smoothed(flow.astype(np.float32), 1.5) for flow in (shorter, match.framing.applied(longer))]
    if max(np.percentile(np.abs(flow).max(axis=(1, 2, 3)), 90) for flow in flows) < _STILL_FLOW:
        return is_the_same_picture(match)
    course = _flow_course(match, *flows)
    if course.is_reversed:
        return False
    if addresses_the_camera(match):
        return course.forwards >= 0.38
    if _travels(match.shorter) and _travels(match.longer):  # any two stretches of one walk have a like flow
        return (
            course.forwards >= 0.4
            and match.framing.agreement >= 0.65
            and _course(*_changes(match)).is_above(0.25)
        )
    # A hand's tremor differs from take to take, and may drown the action.
    steadied = _flow_course(match, *(flow - np.median(flow, axis=(2, 3), keepdims=True) for flow in flows))
    return max(course.forwards, steadied.forwards) >= 0.11


def without_flow(match: Match) -> bool:
    """Where the flow would cost too much, the framing must be close and the changes in the same places."""
    if addresses_the_camera(match) or min(len(match.shorter.samples), len(match.longer.samples)) < 3:
        return False
    changes = _changes(match)
    first, second = (np.sqrt(np.square(change).mean(axis=(0, 1))).ravel() for change in changes)
    amounts = sorted([first.mean(), second.mean()])
    if amounts[1] < 0.005:
        return is_the_same_picture(match)
    in_the_same_places = unit(first - first.mean()) @ unit(second - second.mean()) > 0.65
    is_too_fine_to_follow = amounts[1] < 0.06 and match.likeness > 0.9 and match.framing.agreement > 0.9
    return bool(
        in_the_same_places
        and amounts[1] < 2 * amounts[0]
        and (is_too_fine_to_follow or _course(*changes).is_above(0.3))
    )


def addresses_the_camera(match: Match) -> bool:
    """Then the meaning lies in small gestures, and only the very same ones make a retake."""
    return min(face_probability(view.samples).mean() for view in (match.shorter, match.longer)) > 0.5


def is_the_same_picture(match: Match) -> bool:
    """Where nothing moves, as in two slides, any difference is the content."""
    return match.likeness > 0.985 and match.framing.agreement > 0.98


def _travels(view: View) -> bool:
    first, last = (unit(detail(thumbnail).ravel()) for thumbnail in view.samples.thumbnails[[0, -1]])
    return bool(first @ last < 0.5)


def _changes(match: Match) -> tuple[np.ndarray, np.ndarray]:
    """How each sample departs from its shot's mean picture, in the framing of the shorter shot."""

    def change(thumbnails: np.ndarray) -> np.ndarray:
        planes = thumbnails.transpose(0, 3, 1, 2).astype(np.float32)
        planes -= planes.mean(axis=(1, 2, 3), keepdims=True)
        planes /= planes.std(axis=(1, 2, 3), keepdims=True) + 1
        return _smoothed(planes - planes.mean(0), 1.0)

    shorter, longer = match.shorter.samples, match.longer.samples
    opening = longer.thumbnails[: max(2, round(len(longer) * _opening_share(match)))]
    return change(shorter.thumbnails), match.framing.applied(change(opening))


def _opening_share(match: Match) -> float:
    """A false start is looked for only near the start of the whole take."""
    return min(1.0, (1.5 * match.shorter.piece.seconds + 2) / match.longer.piece.seconds)


def _course(first: np.ndarray, second: np.ndarray) -> Course:
    similarity = unit(first.reshape(len(first), -1)) @ unit(second.reshape(len(second), -1)).T
    similarity = similarity.T if len(first) > len(second) else similarity
    return Course(*best_course(np.stack([similarity, similarity[::-1]])).tolist())


def _flow_course(match: Match, first: np.ndarray, second: np.ndarray) -> Course:
    def directions(flow: np.ndarray) -> np.ndarray:
        rows = flow[..., 1::2, 1::2].reshape(len(flow), -1)
        return unit(rows, floor=0.3 * np.square(rows).sum(1).mean() + 1e-9)  # a lull counts for little

    similarity = (
        directions(first) @ directions(second[: max(2, round(len(second) * _opening_share(match)))]).T
    )
    return Course(*best_course(np.stack([similarity, -similarity[::-1]])).tolist())


def _smoothed(planes: np.ndarray, sigma: float) -> np.ndarray:
    return gaussian(planes.shape[-2], sigma) @ planes @ gaussian(planes.shape[-1], sigma).T
