"""Rebuilding an edit with other settings, around the clips that the user wants kept."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from vsum_core.analysis.analyst import Analyst
from vsum_core.edit import Clip, Edit
from vsum_core.errors import VsumError
from vsum_core.jobs import settings_from
from vsum_core.progress import Progress, no_progress
from vsum_core.rushes.clean_up import retune_rushes
from vsum_core.summary.highlight_reel import pick_highlights
from vsum_core.summary.music_cut import cut_to_music

_BEAT_CORRECTIONS = ("tempo", "tempo_factor", "bar_shift")


def retune(
    edit: Edit, *, locked: Sequence[Clip] | None = None, progress: Progress = no_progress, **changes: Any
) -> Edit:
    """`changes` are fields of `Settings`. `locked` defaults to the edit's clips that are marked so."""
    settings = settings_from(changes, edit.settings)
    if "grid" not in changes and any(
        getattr(settings, n) != getattr(edit.settings, n) for n in _BEAT_CORRECTIONS
    ):
        settings = replace(settings, grid=None)  # a new tempo asks for new beats
    kept = [clip for clip in edit.clips if clip.locked] if locked is None else locked
    kept = sorted((replace(clip, locked=True) for clip in kept), key=lambda clip: clip.start)
    with Analyst(progress=progress) as analyst:
        if edit.job == "rushes":
            return retune_rushes(edit, settings, kept, analyst)
        _check_apart(kept)
        if edit.music is None:
            return pick_highlights(edit.sources, edit.fps, settings, analyst, locked=kept)
        # Locked clips were cut to this stretch of the song, so it stays unless the user asks otherwise.
        may_move = settings.strongest_start != edit.settings.strongest_start or not (kept or settings.grid)
        return cut_to_music(
            edit.sources, edit.music, edit.fps, settings, analyst, locked=kept, song_may_move=may_move
        )


def _check_apart(locked: list[Clip]) -> None:
    if locked and locked[0].start < 0:
        raise VsumError(f"the locked clip of {locked[0].path} starts before the edit does")
    for before, after in pairwise(locked):
        if after.start < before.end:
            raise VsumError(
                f"the locked clips of {before.path} and {after.path} overlap at frame {after.start}"
            )
