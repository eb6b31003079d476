"""Finding the user's strips again, after an undo or a rename. Nothing may be written on them."""

from collections.abc import Iterable
from dataclasses import dataclass

import bpy
from bpy.types import Scene

from .compat import Strip, all_strips, content_length, geometry
from .strips import stored_path, unit_of


@dataclass(frozen=True)
class Ref:
    name: str
    kind: tuple[str, str, int]  # its type, our mark on it, and the length of its content
    place: tuple[str, int, int]  # its file's name, its channel and its left handle

    @staticmethod
    def to(strip: Strip) -> "Ref":
        return Ref(strip.name, _kind(strip), _place(strip))


class Finder:
    def __init__(self, scene: Scene | None) -> None:
        self._strips = {s.name: s for s in all_strips(scene) if s.type in ("MOVIE", "SOUND")} if scene else {}
        self._by_place: dict[object, Strip] | None = None

    def __call__(self, ref: Ref | None) -> Strip | None:
        if ref is None:
            return None
        named = self._strips.get(ref.name)
        if (
            named
            and _kind(named)[:2] == ref.kind[:2]
            and (_kind(named) == ref.kind or _place(named)[0] == ref.place[0])
        ):
            return named
        if self._by_place is None:
            self._by_place = {(_kind(strip), _place(strip)): strip for strip in self._strips.values()}
        return self._by_place.get((ref.kind, ref.place))

    def all(self, refs: Iterable[Ref | None]) -> list[Strip]:
        return [strip for ref in refs if (strip := self(ref))]


def _kind(strip: Strip) -> tuple[str, str, int]:
    return strip.type, unit_of(strip), content_length(strip)


def _place(strip: Strip) -> tuple[str, int, int]:
    return bpy.path.basename(stored_path(strip)), strip.channel, geometry(strip).left
