"""The rushes job, step by step as in figure 1 of Bai et al."""

import math
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from typing import Any

from vsum_core.analysis.analyst import Analyst
from vsum_core.edit import Clip, Edit, Rejected
from vsum_core.errors import VsumError
from vsum_core.footage.interest import interest_of
from vsum_core.footage.shoot import Shoot, scan_footage
from vsum_core.footage.shots import with_every_cut
from vsum_core.footage.sound import listen
from vsum_core.jobs import Rate, rate_from, settings_from
from vsum_core.media.files import Footage
from vsum_core.progress import Progress, no_progress
from vsum_core.rushes.budget import within_budget
from vsum_core.rushes.choice import with_one_take
from vsum_core.rushes.pieces import Piece
from vsum_core.rushes.retakes import groups_of_takes
from vsum_core.rushes.timeline import closed_up, frames_within
from vsum_core.rushes.useless import shots_without_junk
from vsum_core.rushes.wishes import Wishes, by_reel, span_of, wishes_of
from vsum_core.settings import Settings, duration_in_seconds


def clean_rushes(
    footage: Footage,
    *,
    fps: Rate = None,
    progress: Progress = no_progress,
    executor: Executor | None = None,
    **settings: Any,
) -> Edit:
    """The usable takes in order, with everything else under `rejected`. With a `duration`, their summary."""
    chosen, rate = settings_from(settings), rate_from(fps)
    with Analyst(progress=progress, executor=executor) as analyst:
        shoot = scan_footage(footage, analyst, chosen)
        return _cleaned(shoot, chosen, rate or shoot.usual_rate(), analyst)


def retune_rushes(edit: Edit, settings: Settings, locked: Sequence[Clip], analyst: Analyst) -> Edit:
    """Decide again under new settings. The locked clips keep their content, and may move."""
    return _cleaned(scan_footage(edit.sources, analyst, settings), settings, edit.fps, analyst, edit, locked)


def _cleaned(
    shoot: Shoot,
    settings: Settings,
    fps: Fraction,
    analyst: Analyst,
    last: Edit | None = None,
    locked: Sequence[Clip] = (),
) -> Edit:
    budget = _budget(settings.duration, shoot, fps) if settings.duration else 0
    shoot = with_every_cut(shoot, analyst)
    wishes = wishes_of(shoot, settings, last, locked)
    pieces = shots_without_junk(shoot, analyst)
    pieces = _without_retakes(pieces, shoot, settings, wishes, analyst)
    pieces = wishes.applied(pieces)
    if budget:
        room = _room(budget, pieces, locked, shoot, fps)
        pieces = within_budget(pieces, room, shoot, interest_of(shoot, listen(shoot, analyst)), fps)
    clips = _clips(pieces, locked, shoot, fps)
    if not clips:
        raise _nothing_usable(pieces, shoot)
    seconds, notices = float(clips[-1].end / fps), list(shoot.notices)
    if clips[-1].end < 0.9 * budget:
        notices.append(f"The summary lasts {seconds:.1f} s, since the rest is junk or repeats it.")
    return Edit(
        fps,
        clips,
        rejected=_rejected(pieces, shoot),
        skipped=shoot.skipped,
        notices=tuple(notices),
        job="rushes",
        sources=shoot.sources,
        settings=settings,
        story_order=tuple(dict.fromkeys(reel.source for reel in shoot.reels)),
    )


def _without_retakes(
    pieces: list[Piece], shoot: Shoot, settings: Settings, wishes: Wishes, analyst: Analyst
) -> list[Piece]:
    shots = [piece for piece in pieces if not piece.reason]
    judged: dict[Piece, Piece] = {}
    for number, group in enumerate(groups_of_takes(shots, shoot, analyst, thorough=settings.thorough), 1):
        takes = [shots[index] for index in group]
        judged.update(
            zip(takes, with_one_take(takes, number, shoot, settings.keep_take, wishes), strict=True)
        )
    return [judged.get(piece, piece) for piece in pieces]


def _budget(duration: str, shoot: Shoot, fps: Fraction) -> int:
    budget = math.floor(duration_in_seconds(duration, footage_seconds=shoot.seconds) * fps + 1e-6)
    if not budget:
        raise VsumError(f"the duration {duration} is shorter than one frame")
    return budget


def _room(budget: int, pieces: list[Piece], locked: Sequence[Clip], shoot: Shoot, fps: Fraction) -> int:
    """The frames of the budget that are left once the user's own choices are in."""
    required = [piece for piece in pieces if piece.required]
    taken = sum(len(frames_within(piece.start, piece.end, fps)) for piece in required)
    taken += sum(clip.frames for clip in locked)
    if taken > budget:
        paths = [*(shoot.reels[piece.reel].info.path for piece in required), *(clip.path for clip in locked)]
        raise VsumError(
            f"{', '.join(dict.fromkeys(paths))}: the locked clips and the ranges that must be included last "
            f"{float(taken / fps):.1f} s, which is more than the duration of {float(budget / fps):.1f} s"
        )
    return budget - taken


def _clips(pieces: list[Piece], locked: Sequence[Clip], shoot: Shoot, fps: Fraction) -> tuple[Clip, ...]:
    placed = [
        (min(by_reel(shoot, [span_of(clip, fps)]), default=len(shoot.reels)), replace(clip, locked=True))
        for clip in locked
    ]
    for piece in pieces:
        reel, frames = shoot.reels[piece.reel], frames_within(piece.start, piece.end, fps)
        if frames and not piece.reason:
            clip = Clip(reel.info.path, float(frames.start / fps), 0, len(frames), reel.source)
            placed.append((piece.reel, replace(clip, why=piece.why, group=piece.group)))
    return closed_up(clip for _, clip in sorted(placed, key=lambda item: (item[0], item[1].source_start)))


def _rejected(pieces: list[Piece], shoot: Shoot) -> tuple[Rejected, ...]:
    return tuple(
        Rejected(reel.info.path, piece.start, piece.end, piece.reason, piece.group, reel.source, piece.why)
        for piece in pieces
        if piece.reason and (reel := shoot.reels[piece.reel])
    )


def _nothing_usable(pieces: list[Piece], shoot: Shoot) -> VsumError:
    counts = Counter(piece.reason or "short" for piece in pieces)
    more = f" and {len(shoot.reels) - 1} more" if len(shoot.reels) > 1 else ""
    found = ", ".join(f"{reason}: {count}" for reason, count in counts.most_common())
    verdict = "is junk or excluded" if "excluded" in counts else "is junk"
    return VsumError(
        f"{shoot.reels[0].info.path}{more}: everything {verdict} ({found}), so nothing was changed"
    )
