"""An edit or a list of cuts, scored against the truth about a shoot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.rushes.footage import RATE
from benchmarks.rushes.shoots import Part, Truth
from vsum_core.edit import Edit

WANTED = (
    "last take",
    "last simulated take",
    "last spoken take",
    "answer",
    "other moment",
    "unrelated clip",
    "speaker",
    "sign",
)
_KEPT, _REMOVED = 0.9, 0.1  # shares of a part's frames
_SLATE_REMOVED = 0.2  # its frames include those in which it is nearly out of the picture


def shown_frames(edit: Edit, truth: Truth) -> np.ndarray:
    """For each frame of the reel, whether the edit shows it, from the reel or from the card."""
    starts = [0, *truth.cuts()]
    shown = np.zeros(sum(part.frames for shot in truth.shots for part in shot), bool)
    for clip in edit.clips:
        offset = 0 if Path(clip.path).parent == truth.folder else starts[int(Path(clip.path).stem)]
        shown[offset + round(clip.source_start * RATE) :][: clip.frames] = True
    return shown


def parts_shown(shown: np.ndarray, truth: Truth) -> Iterator[tuple[Part, float]]:
    start = 0
    for part in (part for shot in truth.shots for part in shot):
        yield part, float(shown[start : start + part.frames].mean())
        start += part.frames


def is_right(part: Part, share: float) -> bool:
    if part.kind in WANTED:
        return share >= _KEPT
    return share <= (_SLATE_REMOVED if part.kind == "slate" else _REMOVED)


def scenes_shown(shown: np.ndarray, truth: Truth) -> set[str]:
    """Those of which a quarter of a second or more is there."""
    return {
        part.scene
        for part, share in parts_shown(shown, truth)
        if part.scene and share * part.frames >= RATE / 4
    }


def evenly_sampled(frames: int, seconds: int) -> np.ndarray:
    """One-second clips at even steps."""
    shown = np.zeros(frames, bool)
    for middle in (np.arange(seconds) + 0.5) * frames / seconds:
        shown[max(0, round(middle - RATE / 2)) :][:RATE] = True
    return shown


def cut_counts(found: Sequence[int], true: Sequence[int], tolerance: int = 0) -> Counter[str]:
    hits = sum(any(abs(cut - other) <= tolerance for other in found) for cut in true)
    return Counter(hit=hits, missed=len(true) - hits, false=len(found) - hits)


def f1(counts: Counter[str]) -> float:
    return 2 * counts["hit"] / (2 * counts["hit"] + counts["missed"] + counts["false"])
