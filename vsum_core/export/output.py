"""What a writer is handed."""

from dataclasses import dataclass
from pathlib import Path

from vsum_core.edit import Edit
from vsum_core.media.info import VideoInfo
from vsum_core.progress import Progress


@dataclass(frozen=True)
class Output:
    edit: Edit
    file: Path  # temporary
    title: str  # from the name that the file will have
    progress: Progress
    probed: dict[str, VideoInfo]  # shared by the outputs of one call

    def info(self, path: str) -> VideoInfo:
        if path not in self.probed:
            from vsum_core.media.probe import probe

            self.probed[path] = probe(path)
        return self.probed[path]

    def write_text(self, text: str) -> None:
        self.file.write_bytes(text.encode(errors="replace"))
