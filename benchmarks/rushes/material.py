"""The real material, in two halves: one to train and set thresholds on, and one to score on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Half = Literal["tuning", "scoring"]

_TUNING_FOOTAGE = (
    "bottle-detection", "box", "cockatoo", "davis_rollercoaster", "karma", "one-by-one-person-detection",
    "sam2_03_blocks", "tree", "video-5",
)  # fmt: skip
_SEEN_FOOTAGE = "sam2_05_default_juggle"  # not trained on, but a false slate in it shaped a rule
_TUNING_TAKES = ("Archery_g06", "Basketball_g01")


@dataclass(frozen=True)
class Material:
    footage: list[Path]
    takes: list[list[Path]]  # one action, performed again and again
    speakers: list[Path]
    signs: list[Path]
    slates: list[Path]
    web_videos: list[Path]


def material(data: Path, half: Half) -> Material:
    def listed(folder: str, pattern: str = "*") -> list[Path]:
        return sorted((data / folder).glob(pattern))

    footage = [path for path in listed("footage") if path.stem != _SEEN_FOOTAGE]
    tuning = half == "tuning"
    every_other = slice(0 if tuning else 1, None, 2)
    return Material(
        footage=[path for path in footage if (path.stem in _TUNING_FOOTAGE) == tuning],
        takes=[
            sorted(path.iterdir()) for path in listed("retakes") if (path.name in _TUNING_TAKES) == tuning
        ],
        speakers=[] if tuning else listed("same_setup/speakers"),
        signs=listed("same_setup/signs")[every_other],
        slates=listed("slates")[every_other],
        web_videos=[
            path for n, path in enumerate(listed("tvsum", "*.mp4")) if (n % 4 > 0 or n < 16) == tuning
        ],
    )
