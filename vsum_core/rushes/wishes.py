"""What the user has said of the footage: ranges to include or never use, and locked clips."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from vsum_core.edit import Clip, Edit
from vsum_core.errors import VsumError
from vsum_core.footage.scan import Interval
from vsum_core.footage.shoot import Shoot
from vsum_core.media.files import identity
from vsum_core.rushes.pieces import SLIVER, Piece
from vsum_core.settings import Settings, Span

ByReel = defaultdict[int, list[Interval]]


@dataclass(frozen=True)
class Wishes:
    include: ByReel
    exclude: ByReel
    locked: ByReel
    chosen_takes: ByReel  # the locked clips that stand for their group
    untrimmed: ByReel  # what the last edit still offered beside its locked clips

    def applied(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The pieces with the user's word laid over ours. What the locked clips hold is taken out."""
        parts = [part for piece in pieces for part in self._around_locked(piece)]
        for ranges, verdict in (
            (self.exclude, {"reason": "excluded", "why": "You marked it as never to be used."}),
            (self.include, {"reason": None, "why": "You asked for it.", "required": True, "group": None}),
        ):
            parts = [part for piece in parts for part in piece.marked(ranges[piece.reel], **verdict)]
        return parts

    def _around_locked(self, piece: Piece) -> list[Piece]:
        rest = [part for part, inside in piece.split(self.locked[piece.reel]) if not inside]
        if piece.reason or rest == [piece]:
            return rest
        return [
            part if inside else replace(part, reason="excluded", why="You trimmed it off a clip.")
            for outside in rest
            for part, inside in outside.split(self.untrimmed[piece.reel])
        ]


def wishes_of(shoot: Shoot, settings: Settings, last: Edit | None, locked: Sequence[Clip]) -> Wishes:
    """Raises if a range that must be included cannot be."""
    fps = last.fps if last else Fraction(1)
    held = by_reel(shoot, [span_of(clip, fps) for clip in locked])
    wishes = Wishes(
        include=by_reel(shoot, settings.include),
        exclude=by_reel(shoot, settings.exclude),
        locked=held,
        chosen_takes=by_reel(shoot, [span_of(clip, fps) for clip in locked if clip.group is not None]),
        untrimmed=_untrimmed(shoot, last, held) if last and locked else defaultdict(list),
    )
    if faults := [fault for span in settings.include if (fault := _obstacle(shoot, span, wishes.exclude))]:
        raise VsumError("; ".join(faults))
    return wishes


def span_of(clip: Clip, fps: Fraction) -> Span:
    return Span(clip.path, clip.source_start, clip.source_end(fps))


def by_reel(shoot: Shoot, spans: Sequence[Span]) -> ByReel:
    """The part of each span that lies in each reel."""
    reels_of = defaultdict(list)
    for index, reel in enumerate(shoot.reels if spans else ()):
        reels_of[identity(reel.info.path)].append(index)
    ranges: ByReel = defaultdict(list)
    for span in spans:
        for index in reels_of[identity(span.path)]:
            scan = shoot.reels[index].scan
            start, end = max(span.start, scan.start), min(span.end or scan.end, scan.end)
            if end - start > SLIVER:
                ranges[index].append((start, end))
    return ranges


def _untrimmed(shoot: Shoot, last: Edit, locked: ByReel) -> ByReel:
    offered = [
        Span(item.path, item.source_start, item.source_end)
        for item in last.rejected
        if item.reason != "excluded"
    ]
    ranges = by_reel(shoot, offered)
    for reel, shown in by_reel(shoot, [span_of(clip, last.fps) for clip in last.clips]).items():
        ranges[reel] += [span for span in shown if not Piece(reel, *span).overlap(locked[reel])]
    return ranges


def _obstacle(shoot: Shoot, span: Span, exclude: ByReel) -> str | None:
    parts = [Piece(reel, *part) for reel, ranges in by_reel(shoot, [span]).items() for part in ranges]
    until = "its end" if span.end is None else f"{span.end:g} s"
    name = f"{span.path}: the range from {span.start:g} s to {until} must be included"
    if not parts:
        return f"{name}, but is not in the footage"
    if any(part.overlap(exclude[part.reel]) for part in parts):
        return f"{name}, but is also marked as never to be used"
    return None
