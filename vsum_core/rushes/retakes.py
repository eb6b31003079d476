"""Which shots are takes of one action."""

from collections.abc import Sequence

from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.shoot import Shoot
from vsum_core.rushes.pieces import Piece


def groups_of_takes(shots: Sequence[Piece], shoot: Shoot, analyst: Analyst) -> list[list[int]]:
    looks = [
        shoot.reels[s.reel].scan.samples[s.rows(shoot.reels[s.reel].scan.samples)].directions() for s in shots
    ]
    groups: list[list[int]] = []
    for index, look in enumerate(looks):
        home = next((g for g in groups[-8:] if (look @ looks[g[-1]].T).max(1).mean() > 0.85), None)
        groups.append([index]) if home is None else home.append(index)
    return [group for group in groups if len(group) > 1]
