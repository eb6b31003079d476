"""What a user can ask of a job. An edit keeps its settings, so that it can be retuned."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from vsum_core.errors import VsumError
from vsum_core.limits import MAX_FPS, MAX_VIDEO_SECONDS, MIN_FPS

Seconds = Annotated[float, Meta(ge=0, le=MAX_VIDEO_SECONDS)]
Reward = Literal["interest", "storyline", "dynamics", "length", "motion_boundary", "beat_cut"]
Order = Literal["shooting", "timeline", "free"]
Take = Literal["last", "first", "steadiest"]
Preset = Literal["calm", "balanced", "energetic"]

MUSIC_WEIGHTS: dict[Reward, float] = {
    "interest": 5, "storyline": 1, "dynamics": 5, "length": 5, "motion_boundary": 2, "beat_cut": 1,
}  # fmt: skip
HIGHLIGHT_WEIGHTS: dict[Reward, float] = {
    "interest": 1, "storyline": 0.5, "dynamics": 0, "length": 1, "motion_boundary": 2, "beat_cut": 0,
}  # fmt: skip
PRESET_PACE: dict[Preset, float] = {"calm": 0.6, "balanced": 1.0, "energetic": 1.7}


@dataclass(frozen=True)
class Span:
    """Part of a file, in seconds from its first shown frame. With no end, the rest of the file."""

    path: str
    start: Seconds = 0.0
    end: Seconds | None = None


@dataclass(frozen=True)
class Grid:
    """Where a song's beats, bars and sections begin, in seconds from the start of the song's file."""

    beats: tuple[Seconds, ...] = ()
    downbeats: tuple[Seconds, ...] = ()
    sections: tuple[Seconds, ...] = ()


@dataclass(frozen=True)
class Settings:
    duration: str | None = None  # "60s", "2m", "1:30", or a share of the footage such as "15%"
    preset: Preset = "balanced"
    pace: Annotated[float, Meta(ge=0.1, le=8)] = 1.0  # on top of the preset; 2 cuts twice as often
    weights: dict[Reward, Annotated[float, Meta(ge=0, le=100)]] = field(default_factory=dict)
    order: Order = "shooting"
    variation: Annotated[int, Meta(ge=0, le=1_000_000)] = 0  # each number is another version
    include: tuple[Span, ...] = ()
    exclude: tuple[Span, ...] = ()
    camera_sound: bool = False  # for a music cut; the other jobs always keep it
    strongest_start: bool = False
    tempo: Annotated[float, Meta(ge=30, le=300)] | None = None
    tempo_factor: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    bar_shift: Annotated[int, Meta(ge=-16, le=16)] = 0
    grid: Grid | None = None  # the user's own markers, followed in place of what was heard
    keep_take: Take = "last"
    thorough: bool = False  # decode every frame

    def __post_init__(self) -> None:
        if self.duration is not None:
            try:
                duration_in_seconds(self.duration, footage_seconds=1.0)
            except VsumError as error:
                raise VsumError(f"duration: {error}") from None
        if self.tempo_factor not in (0.5, 1, 2):
            raise VsumError(f"tempo_factor must be 0.5, 1 or 2, not {self.tempo_factor:g}")


_NUMBER = r"\d{1,9}(?:\.\d*)?|\.\d+"
_WITH_UNITS = re.compile(rf"(?:({_NUMBER})h)?(?:({_NUMBER})m(?:in)?)?(?:({_NUMBER})s?)?")
_AS_CLOCK = re.compile(rf"(?:(\d{{1,9}}):)?(\d{{1,9}}):({_NUMBER})")


def parse_seconds(text: str) -> float:
    """Read "90", "90s", "1m30s" or "1:30"."""
    compact = text.replace(" ", "").lower()
    match = _WITH_UNITS.fullmatch(compact) or _AS_CLOCK.fullmatch(compact)
    if not compact or not match:
        raise VsumError(f"{text!r} is not a time: write it like 45s, 2m or 1:30")
    return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1), strict=True))


def duration_in_seconds(duration: str, *, footage_seconds: float) -> float:
    if share := re.fullmatch(rf"\s*({_NUMBER})\s*%\s*", duration):
        if not 0 < float(share[1]) <= 100:
            raise VsumError(f"{duration} must be a share above 0% and up to 100%")
        return footage_seconds * float(share[1]) / 100
    if (seconds := parse_seconds(duration)) <= 0:
        raise VsumError(f"{duration} must be above zero")
    return seconds


def parse_fps(value: object) -> Fraction:
    """Read a frame rate. 23.976, 29.97 and their kin stand for the exact NTSC rates."""
    text = str(value).strip()
    if not re.fullmatch(rf"(?:{_NUMBER})|\d{{1,18}}/0*[1-9]\d{{0,17}}", text):
        raise VsumError(f"{text!r} is not a frame rate: write it like 25, 29.97 or 24000/1001")
    rate = Fraction(text)
    if not MIN_FPS <= rate <= MAX_FPS:
        raise VsumError(f"the frame rate {text} is outside the limits of {MIN_FPS} to {MAX_FPS}")
    ntsc = Fraction(round(rate * Fraction(1001, 1000)) * 1000, 1001)
    return ntsc if rate.denominator > 1 and abs(rate - ntsc) < 0.005 else rate.limit_denominator(100_000)
