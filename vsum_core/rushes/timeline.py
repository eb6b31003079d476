"""Whole frames, and a timeline without gaps."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from vsum_core.edit import Clip

_ROUNDING_SECONDS = 0.00051  # Matroska rounds its timestamps this far


def frames_within(start: float, end: float, fps: Fraction) -> range:
    """The frames at `fps`, counted from the top of the file, that show nothing outside a stretch."""
    return range(math.ceil((start - _ROUNDING_SECONDS) * fps), math.floor((end + _ROUNDING_SECONDS) * fps))


def closed_up(clips: Iterable[Clip], start: int = 0) -> tuple[Clip, ...]:
    laid: list[Clip] = []
    for clip in clips:
        laid.append(replace(clip, start=laid[-1].end if laid else start))
    return tuple(laid)


def spliced(clips: Sequence[Clip], first: int, last: int, new: Sequence[Clip]) -> tuple[Clip, ...]:
    """With `new` in place of `clips[first:last]`. Later clips move, and keep the editor's gaps."""
    start = clips[first].start if first < last else clips[first - 1].end if first else 0
    shift = sum(clip.frames for clip in new) - sum(clip.frames for clip in clips[first:last])
    later = [replace(clip, start=clip.start + shift) for clip in clips[last:]]
    return (*clips[:first], *closed_up(new, start), *later)
