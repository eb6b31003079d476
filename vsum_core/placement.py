"""An edit as blocks on the lanes of a timeline, and a layered timeline as one row of clips."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from vsum_core.edit import Clip, Edit, Rejected

TAKE_LANES = 16
JUNK_LANES = 3


@dataclass(frozen=True)
class Block:
    """A clip or a rejected shot, in frames at the edit's rate."""

    item: Clip | Rejected
    offset: int  # into its file
    start: int
    frames: int
    lane: int = 0  # the edit is lane 0, and what was rejected lies above it
    index: int = 0  # into the edit's clips, or its rejected shots

    @property
    def end(self) -> int:
        return self.start + self.frames


def blocks_of(edit: Edit) -> list[Block]:
    """The clips, then what was rejected: takes stacked at the one kept, the rest where it was cut out."""
    clips = [
        Block(clip, round(clip.source_start * edit.fps), clip.start, clip.frames, index=index)
        for index, clip in enumerate(edit.clips)
    ]
    kept_at = {clip.group: clip.start for clip in reversed(edit.clips) if clip.group is not None}
    in_source_order = sorted(edit.clips, key=_place_in_footage)

    def cut_out_at(shot: Rejected) -> int:
        index = bisect_left(in_source_order, _place_in_footage(shot), key=_place_in_footage)
        if index < len(in_source_order) and (not index or in_source_order[index].source == shot.source):
            return in_source_order[index].start
        return in_source_order[index - 1].end if index else 0

    def block(index: int, shot: Rejected) -> Block:
        offset = round(shot.source_start * edit.fps)
        start = kept_at[shot.group] if shot.group in kept_at else cut_out_at(shot)
        return Block(shot, offset, start, max(1, round(shot.source_end * edit.fps) - offset), index=index)

    rejected = [block(index, shot) for index, shot in enumerate(edit.rejected)]
    takes = _stacked((each for each in rejected if each.item.group in kept_at), 1, TAKE_LANES)
    above_takes = 1 + max((take.lane for take in takes), default=0)
    junk = _stacked((each for each in rejected if each.item.group not in kept_at), above_takes, JUNK_LANES)
    return clips + takes + junk


def _place_in_footage(item: Clip | Rejected) -> tuple[int, float]:
    return item.source, item.source_start


def _stacked(blocks: Iterable[Block], first_lane: int, lanes: int) -> list[Block]:
    """Each block on the lowest lane that is free at its start. With none free, it waits for the first."""
    free_from, placed = [0] * lanes, []
    for block in sorted(blocks, key=lambda block: block.start):
        start, lane = min((max(block.start, free), lane) for lane, free in enumerate(free_from))
        free_from[lane] = start + block.frames
        placed.append(replace(block, start=start, lane=first_lane + lane))
    return placed


def flattened(layers: Sequence[Clip], fps: Fraction) -> list[tuple[int, Clip]]:
    """What shows where later clips cover earlier ones: each part in order, with its index in `layers`."""
    shown: list[tuple[int, Clip]] = []
    for index, top in enumerate(layers):
        first = bisect_left(shown, top.start + 1, key=lambda part: part[1].end)
        last = bisect_left(shown, top.end, key=lambda part: part[1].start)
        covered = shown[first:last]
        head = [(i, _part(clip, clip.start, top.start, fps)) for i, clip in covered if clip.start < top.start]
        tail = [(i, _part(clip, top.end, clip.end, fps)) for i, clip in covered if clip.end > top.end]
        shown[first:last] = [*head, (index, top), *tail]
    return shown


def _part(clip: Clip, start: int, end: int, fps: Fraction) -> Clip:
    source_start = clip.source_start + float((start - clip.start) / fps)
    return replace(clip, source_start=source_start, start=start, frames=end - start)
