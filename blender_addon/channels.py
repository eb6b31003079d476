"""Finding free channels, and getting strips onto them."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable

from bpy.types import Scene

from vsum_core.errors import VsumError

from .compat import Geometry, Strip, all_strips, geometry, set_geometry
from .strips import fault

CHANNELS = 128
LAST_FRAME = 1_048_574
_OVERLAYS = ("TEXT", "ADJUSTMENT")  # titles and grades should stay above the edit
_ROUNDS = 32


class Channels:
    """Gives each lane of an edit a channel of its own: if it can, the lowest above what is there."""

    def __init__(
        self, scene: Scene, staying: Iterable[Strip], lanes: dict[str, int], extent: Geometry
    ) -> None:
        if extent.right > LAST_FRAME:
            raise VsumError(f"The edit would end at frame {extent.right}, and Blender's last is {LAST_FRAME}")
        self.lanes, self._extent = dict(lanes), extent
        self._taken: dict[int, list[tuple[int, int]]] = {number: [] for number in range(1, CHANNELS + 1)}
        floor = 0
        for strip in sorted(staying, key=lambda strip: geometry(strip).left):
            shape, taken = geometry(strip), self._taken[strip.channel]
            # Strips that a script added can overlap, so each end is the latest so far.
            taken.append((shape.left, max(shape.right, taken[-1][1]) if taken else shape.right))
            if shape.overlap(extent) and strip.type not in _OVERLAYS:
                floor = max(floor, strip.channel)
        headers = scene.sequence_editor.channels
        order = [*range(floor + 1, CHANNELS + 1), *range(floor, 0, -1)]
        self._order = [n for n in order if n >= len(headers) or not (headers[n].mute or headers[n].lock)]

    def take(self, lane: str, shape: Geometry, *, prefer: int | None = None) -> int:
        if prefer is None or not self._is_free(prefer, shape):
            if lane not in self.lanes:
                self.lanes[lane] = self._spare(self._extent)
            prefer = self.lanes[lane] if self._is_free(self.lanes[lane], shape) else self._spare(shape)
        insort(self._taken[prefer], (shape.left, shape.right))
        return prefer

    def _spare(self, shape: Geometry) -> int:
        for channel in self._order:
            if channel not in self.lanes.values() and self._is_free(channel, shape):
                return channel
        raise VsumError(
            f"No free channel is left between frames {shape.left} and {shape.right}. "
            "Clear a few channels, or turn on New Scene"
        )

    def _is_free(self, channel: int, shape: Geometry) -> bool:
        taken = self._taken[channel]
        before = bisect_left(taken, (shape.right,))
        return not before or taken[before - 1][1] <= shape.left


def settle(moves: list[tuple[Strip, Geometry, int]]) -> None:
    """Blender pushes a strip aside when one that has yet to move is in its way, so this takes rounds."""
    for _ in range(_ROUNDS):
        moves = [move for move in moves if (geometry(move[0]), move[0].channel) != move[1:]]
        if not moves:
            return
        for strip, shape, _ in moves:
            set_geometry(strip, shape)
        _change_channels([(strip, channel) for strip, _, channel in moves if strip.channel != channel])
    raise fault(moves[0][0], "Blender would not put it in its place")


def _change_channels(moves: list[tuple[Strip, int]]) -> None:
    """A strip waits while its way down is blocked: Blender 4.5 would look for a lower channel for ever."""
    taken: dict[int, list[Geometry]] = defaultdict(list)
    for strip in all_strips(moves[0][0].id_data) if moves else ():
        if strip.parent_meta() is None:
            taken[strip.channel].append(geometry(strip))
    for strip, channel in moves:
        _, left, right = geometry(strip)
        if channel > strip.channel or not any(a < right and left < b for _, a, b in taken[channel]):
            strip.channel = channel
            taken[strip.channel].append(geometry(strip))
