"""What is known of a video without looking at its pictures."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class VideoInfo:
    path: str
    stream: int  # its index in the container
    codec: str
    width: int  # as shown: upright, in square pixels
    height: int
    rate: Fraction  # nominal; times come from timestamps
    duration: float  # of the frames that are really there
    origin: float  # the container's time of the first shown frame, which is source time 0
    quarter_turns: int = 0  # anticlockwise, to stand the picture upright
    mirrored: bool = False  # left to right, before the turns
    hdr: Literal["hlg", "pq"] | None = None
    interlaced: bool = False
    timecode: str | None = None  # of the first frame; a semicolon marks drop-frame
    shot_at: float | None = None  # seconds since 1970
    audio_channels: int = 0
    audio_rate: int = 0
    audio_offset: float = 0.0  # source time of the first sample of sound
    notice: str | None = None
    track: int = 0  # its place among the video streams
    container: str = ""  # FFmpeg's name for the format
    device: str = ""  # the hardware to decode it on, if any

    @property
    def is_large(self) -> bool:
        """Above 720p, where decoding costs more than all else."""
        return self.width * self.height > 1_000_000
