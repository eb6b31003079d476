"""Which take of each group stays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vsum_core.footage.shoot import Shoot
from vsum_core.rushes.pieces import Piece
from vsum_core.rushes.wishes import Wishes
from vsum_core.settings import Take

_FALSE_START_SHARE = 0.5


def with_one_take(
    takes: Sequence[Piece], group: int, shoot: Shoot, rule: Take, wishes: Wishes
) -> list[Piece]:
    """The takes of one group, in shooting order, with all but one rejected."""
    usual = usual_length([take.seconds for take in takes])
    complete = [take for take in takes if take.seconds >= _FALSE_START_SHARE * usual]
    allowed = [take for take in complete if take.overlap(wishes.exclude[take.reel]) < take.seconds / 2]
    by_user = [take for take in takes if take.overlap(wishes.chosen_takes[take.reel])]
    kept = by_user[-1] if by_user else _by_rule(allowed or complete, shoot, rule)
    because = "your choice" if by_user else f"the {rule} complete take"
    judged = []
    for number, take in enumerate(takes, 1):
        name = f"Take {number} of {len(takes)}"
        if take is kept:
            judged.append(replace(take, group=group, why=f"{name}: {because}."))
        elif take in complete:
            why = f"{name}: take {takes.index(kept) + 1} is kept, as {because}."
            judged.append(replace(take, group=group, reason="retake", why=why))
        else:
            why = f"{name}: it lasts {take.seconds:.1f} s, and the usual take {usual:.1f} s."
            judged.append(replace(take, group=group, reason="false start", why=why))
    return judged


def usual_length(lengths: Sequence[float]) -> float:
    """The median, leaving out what is tiny beside the longest: false starts may outnumber whole takes."""
    return float(np.median([length for length in lengths if length >= max(lengths) / 3]))


def unsteadiness(take: Piece, shoot: Shoot) -> float:
    """How much the camera's speed varies from sample to sample. A smooth pan is steady."""
    samples = shoot.reels[take.reel].scan.samples
    own = samples[take.rows_or_nearest(samples)]
    velocity = np.column_stack([own.feature("camera_x"), own.feature("camera_y")])
    changes = np.diff(velocity, axis=0) if len(own) > 1 else velocity
    return float(np.linalg.norm(changes, axis=1).mean())


def _by_rule(takes: Sequence[Piece], shoot: Shoot, rule: Take) -> Piece:
    if rule == "steadiest":
        return min(reversed(takes), key=lambda take: unsteadiness(take, shoot))
    return takes[0 if rule == "first" else -1]
