"""All usable footage, end to end, in slots of about a tenth of a second."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

_MIN_JUMP_SECONDS = 1.0


def frames_in_a_slot(fps: Fraction) -> int:
    return max(1, round(fps / 10))


@dataclass(frozen=True)
class Tape:
    """Each array has a value for every slot. Unusable slots part the shots, so no clip crosses one."""

    fps: Fraction
    reel: np.ndarray
    frame: np.ndarray  # in its source, at `fps`
    shot: np.ndarray  # the same all through a shot, and different in the next
    is_usable: np.ndarray
    interest: np.ndarray
    motion: np.ndarray
    action: np.ndarray
    action_at_entry: np.ndarray  # action that a clip starting here would join too late
    action_at_exit: np.ndarray  # action that a clip ending here would miss or cut short
    novelty: np.ndarray  # change of content, in scenes
    look: np.ndarray  # a few numbers that are close for pictures that look alike
    speech: np.ndarray
    in_word: np.ndarray

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, slots: np.ndarray) -> Self:
        return replace(self, **{name: column[slots] for name, column in self._columns().items()})

    @classmethod
    def joined(cls, tapes: list[Self]) -> Self:
        columns = {
            name: np.concatenate([getattr(tape, name) for tape in tapes]) for name in tapes[0]._columns()
        }
        return replace(tapes[0], **columns)

    @property
    def slot_frames(self) -> int:
        return frames_in_a_slot(self.fps)

    @property
    def slot_seconds(self) -> float:
        return float(self.slot_frames / self.fps)

    @property
    def usable_seconds(self) -> float:
        return int(self.is_usable.sum()) * self.slot_seconds

    @cached_property
    def times(self) -> np.ndarray:
        return self.frame / float(self.fps)

    @cached_property
    def scenes(self) -> float:
        return float(self.novelty.sum())

    @cached_property
    def story(self) -> np.ndarray:
        """From 0 to 1, by accumulated change of content: a long, static shot counts for little."""
        return np.cumsum(self.novelty, dtype=np.float64) / max(self.scenes, 1e-9)

    def keeping(self, wanted: np.ndarray) -> Self:
        """Only the wanted slots are usable, and each run of the others shrinks to one slot."""
        usable = self.is_usable & wanted
        kept = usable | np.r_[True, usable[:-1]]
        kept[-1] = True
        return replace(self, is_usable=usable)[np.flatnonzero(kept)]

    def latest_in_another_shot(self) -> np.ndarray:
        slots = np.arange(len(self))
        return np.maximum.accumulate(np.where(np.diff(self.shot, prepend=-1) != 0, slots, 0)) - 1

    def latest_before_a_clean_cut(self) -> np.ndarray:
        """Within a shot, a shorter skip is a jump cut. A clip may run into the slot on which it ends."""
        skip = float(_MIN_JUMP_SECONDS * self.fps) + 2 * self.slot_frames
        place = np.cumsum(np.diff(self.shot, prepend=-1) != 0) * 2.0**32 + self.frame
        return np.searchsorted(place, place - skip, "right") - 1

    def _columns(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "fps"}
