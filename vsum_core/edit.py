"""The result of every job. Source times are seconds; timeline times are frames at the edit's rate."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from vsum_core.errors import VsumError
from vsum_core.limits import MAX_EDIT_FRAMES
from vsum_core.settings import Grid, Seconds, Settings, Span

Job = Literal["music", "highlights", "rushes"]
Reason = Literal[
    "short", "bars", "flat", "slate", "retake", "false start", "duplicate", "over budget", "excluded"
]
Index = Annotated[int, Meta(ge=0, le=MAX_EDIT_FRAMES)]


@dataclass(frozen=True)
class Source:
    """A file given to a job, and the part of it that may be used."""

    path: str
    start: Seconds = 0.0
    end: Seconds | None = None
    key: str = ""  # the caller's own name for it, such as a strip's; handed back unchanged
    preview: str | None = None  # a small copy, scanned in its place if the two match
    track: Index | None = None  # the video track that the caller shows, if it cannot follow our choice


@dataclass(frozen=True)
class Clip:
    path: str
    source_start: Seconds
    start: Index
    frames: Annotated[int, Meta(ge=1, le=MAX_EDIT_FRAMES)]
    source: Index = 0  # into Edit.sources
    locked: bool = False
    why: str = ""
    group: Index | None = None  # shared by the takes of one action
    first_choice: tuple[Index, Seconds] | None = None  # the source and start that a swap replaced

    @property
    def end(self) -> int:
        return self.start + self.frames

    def source_end(self, fps: Fraction) -> float:
        return self.source_start + float(self.frames / fps)

    def span(self, fps: Fraction) -> Span:
        return Span(self.path, self.source_start, self.source_end(fps))


@dataclass(frozen=True)
class Rejected:
    path: str
    source_start: Seconds
    source_end: Seconds
    reason: Reason
    group: Index | None = None
    source: Index = 0
    why: str = ""


@dataclass(frozen=True)
class Skipped:
    path: str
    error: str


@dataclass(frozen=True)
class Music:
    path: str
    start: Seconds = 0.0  # the moment of the song that plays at frame 0
    trim_start: Seconds = 0.0  # the part of the song that the job was given
    trim_end: Seconds | None = None
    fade_in: Seconds = 0.0
    fade_out: Seconds = 0.0
    grid: Grid = field(default_factory=Grid)
    speech: tuple[tuple[Seconds, Seconds], ...] = ()  # timeline seconds; the music ducks under these


@dataclass(frozen=True)
class Edit:
    """Clips in timeline order, from frame 0 and without gaps."""

    fps: Fraction
    clips: tuple[Clip, ...]
    music: Music | None = None
    rejected: tuple[Rejected, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[str, ...] = ()
    job: Job = "music"
    sources: tuple[Source, ...] = ()  # in the order given
    settings: Settings = field(default_factory=Settings)
    story_order: tuple[Index, ...] = ()  # of rushes: into `sources`, as the job ordered them

    @property
    def frames(self) -> int:
        return self.clips[-1].end if self.clips else 0

    @property
    def duration(self) -> float:
        return float(self.frames / self.fps)

    @property
    def has_camera_sound(self) -> bool:
        return self.music is None or self.settings.camera_sound

    def clip_at(self, index: int) -> Clip:
        if not 0 <= index < len(self.clips):
            raise VsumError(
                f"there is no clip {index}: the edit's clips count from 0 to {len(self.clips) - 1}"
            )
        return self.clips[index]

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write all of the files or none. Each suffix picks the format."""
        from vsum_core.export import write_outputs

        write_outputs(self, paths)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Edit":
        from vsum_core.edit_json import read_edit

        return read_edit(path)
