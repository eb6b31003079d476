"""Writing an edit as files: JSON, a film, a report, and the timelines of other editors."""

import os
from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path

from vsum_core.edit import Edit
from vsum_core.errors import VsumError
from vsum_core.export.output import Output
from vsum_core.export.staging import naming_faults, staged
from vsum_core.media.files import PathLike, identity
from vsum_core.media.info import VideoInfo
from vsum_core.progress import Progress, no_progress

__all__ = ["ALL", "check_outputs", "staged", "write_outputs"]

# Each module has `write(output)`, and is imported when needed. The slow ones are last, so faults show early.
_WRITERS = {
    ".json": "json_file",
    ".otio": "otio",
    ".xml": "fcp7",
    ".fcpxml": "fcpxml",
    ".edl": "edl",
    ".html": "report",
    ".mp4": "film",
}
ALL = tuple(_WRITERS)


def write_outputs(edit: Edit, paths: Iterable[PathLike], *, progress: Progress = no_progress) -> None:
    """Write all of the files or none. Each suffix picks the format."""
    targets = list(dict.fromkeys(map(Path, paths)))
    check_outputs(targets, _media_of(edit))
    if targets and not edit.clips:
        raise VsumError(f"{targets[0]}: the edit has no clips to write")
    targets.sort(key=lambda target: ALL.index(target.suffix.lower()))
    probed: dict[str, VideoInfo] = {}
    with staged(targets) as drafts:
        for target, draft in zip(targets, drafts, strict=True):
            writer = import_module(f"{__name__}.{_WRITERS[target.suffix.lower()]}")
            with naming_faults(target):
                writer.write(Output(edit, draft, target.stem, progress, probed))


def check_outputs(paths: Iterable[PathLike], inputs: Iterable[str], suffixes: Collection[str] = ALL) -> None:
    """Refuse, before any work is done, an output that could not be written or that is one of the inputs."""
    targets = list(map(Path, paths))
    for target in targets:
        if target.suffix.lower() not in suffixes:
            raise VsumError(f"{target}: the suffix picks the format, and must be {' or '.join(suffixes)}")
        with naming_faults(target):
            _check_writable(target)
    by_identity = {identity(target): target for target in targets}
    for name in inputs:
        if overwriting := by_identity.get(identity(name)):
            raise VsumError(f"{overwriting}: this would overwrite the input {name}; choose another name")


def _check_writable(target: Path) -> None:
    if "\0" in str(target):
        raise VsumError(f"{str(target)!r} is not a file name")
    folder = Path(os.path.realpath(target)).parent
    if not folder.is_dir():
        raise VsumError(f"{target}: the folder {folder} does not exist")
    if not os.access(folder, os.W_OK):
        raise VsumError(f"{target}: the folder {folder} is read-only")
    if target.exists() and not target.is_file():
        raise VsumError(f"{target}: exists and is not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise VsumError(f"{target}: the file is read-only")


def _media_of(edit: Edit) -> set[str]:
    paths = {source.path for source in edit.sources} | {clip.path for clip in edit.clips}
    paths |= {shot.path for shot in edit.rejected} | {file.path for file in edit.skipped}
    previews = {source.preview for source in edit.sources if source.preview}
    return paths | previews | ({edit.music.path} if edit.music else set())
