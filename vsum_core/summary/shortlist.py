"""What the solver gets to choose from, and in which order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vsum_core.edit import Clip
from vsum_core.settings import Settings, Span
from vsum_core.summary.curves import moving_mean, peak_within
from vsum_core.summary.cut_plan import CutPlan
from vsum_core.summary.material import Material, touching
from vsum_core.summary.tape import Tape

_CLEAR_OF_OTHER_CLIPS_SECONDS = 1.0
_PLENTY_SECONDS = 2 * 3600
_PLENTY_TIMES_THE_EDIT = 10
_STORY_PARTS = 50
_MOMENT_SECONDS = 8.0


def allowed_slots(
    tape: Tape, material: Material, settings: Settings, others: Sequence[Clip], *, trusts_suspects: bool
) -> tuple[np.ndarray, list[str]]:
    """The slots of a `whole_tape` that new clips may use beside the `others`, and any notice."""
    allowed = tape.is_usable & ~touching(
        tape, material.stretches_of([*settings.exclude, *_taken(others, tape)])
    )
    if not trusts_suspects:
        allowed &= ~touching(tape, [candidate.suspects for candidate in material.candidates])
    is_junk = touching(tape, [candidate.junk for candidate in material.candidates])
    is_spoilt = touching(tape, [candidate.spoilt for candidate in material.candidates])
    # A range that the user insists on is used whatever it looks like. Of a whole file, the good part is.
    for stretches in (material.stretches_of([span]) for span in settings.include):
        insisted = touching(tape, stretches)
        if insisted.sum() * tape.slot_seconds <= _MOMENT_SECONDS or not _has_a_clip(
            tape, insisted & ~is_junk & ~is_spoilt
        ):
            insisted = peak_within(insisted, *[round(1 / tape.slot_seconds)] * 2)
            is_junk, is_spoilt = is_junk & ~insisted, is_spoilt & ~insisted
    allowed &= ~is_junk
    if (allowed & is_spoilt).any() and not others and not _has_a_clip(tape, allowed & ~is_spoilt):
        return allowed, ["All of the footage is soft or unsteady, so the best of it was used."]
    return allowed & ~is_spoilt, []


def thinned(tape: Tape, plan: CutPlan, insisted: np.ndarray) -> np.ndarray:
    """From very long footage, the slots worth a search: the best share of each part of the story."""
    plenty = max(_PLENTY_SECONDS, _PLENTY_TIMES_THE_EDIT * float(plan.frames / plan.fps))
    if tape.usable_seconds <= plenty:
        return tape.is_usable
    size = round(_MOMENT_SECONDS * 2 / tape.slot_seconds)
    blocks = np.arange(len(tape)) // size
    slots = np.arange(len(tape), dtype=float)
    smooth = moving_mean(slots, np.where(tape.is_usable, tape.interest, -1), slots, size / 8)
    merit = np.maximum.reduceat(smooth, np.arange(0, len(tape), size))
    parts = (tape.story[::size] * _STORY_PARTS).astype(int)
    ranked = np.lexsort((-merit, parts))
    rank = np.empty(len(merit), int)
    rank[ranked] = np.arange(len(merit)) - np.searchsorted(parts, parts[ranked])
    best = np.lexsort((-merit, rank))[: round(plenty / tape.slot_seconds / size)]
    return np.isin(blocks, best) | insisted


def arranged_freely(tape: Tape, plan: CutPlan) -> Tape:
    """The shots reordered so that the strongest come where the edit has the most emphasis."""
    shots, shot_of_slot, counts = np.unique(tape.shot, return_inverse=True, return_counts=True)
    strength = np.bincount(shot_of_slot, (tape.interest + tape.motion) * tape.is_usable) / counts
    progress = plan.progress()
    wanted = np.interp(
        (np.arange(len(shots)) + 0.5) / len(shots), (progress[:-1] + progress[1:]) / 2, plan.emphasis
    )
    place = np.empty(len(shots), int)
    place[np.argsort(strength, kind="stable")] = np.argsort(wanted, kind="stable")
    # A shot's last slot parts it from whichever comes next.
    parted = replace(tape, is_usable=tape.is_usable & (np.diff(tape.shot, append=-1) == 0))
    return parted[np.argsort(place[shot_of_slot], kind="stable")]


def _taken(clips: Sequence[Clip], tape: Tape) -> list[Span]:
    margin = _CLEAR_OF_OTHER_CLIPS_SECONDS
    return [Span(clip.path, clip.source_start - margin, clip.source_end(tape.fps) + margin) for clip in clips]


def _has_a_clip(tape: Tape, slots: np.ndarray) -> bool:
    return bool(not peak_within(~slots, 0, round(1.2 / tape.slot_seconds)).all())
