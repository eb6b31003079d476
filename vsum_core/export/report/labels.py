"""How the report names and colours files, and writes times."""

import os
from collections import Counter
from pathlib import Path

from vsum_core.edit import Edit

_GOLDEN_ANGLE = 137.5  # in degrees of hue, it keeps neighbours far apart


class Labels:
    def __init__(self, edit: Edit) -> None:
        paths = [clip.path for clip in edit.clips] + [source.path for source in edit.sources]
        paths += [shot.path for shot in edit.rejected] + [file.path for file in edit.skipped]
        self._numbers = {path: number for number, path in enumerate(dict.fromkeys(paths))}
        self._names = Counter(Path(path).name for path in self._numbers)
        try:
            shared = os.path.commonpath([Path(path).parent for path in self._numbers])
        except ValueError:  # they are on different drives
            shared = ""
        self._folder = shared + os.sep if Path(shared).name else ""
        self._song = edit.music.path if edit.music else ""

    def name(self, path: str) -> str:
        """A report gets passed around, so it shows folders only to tell namesakes apart."""
        return Path(path).name if self._names[Path(path).name] == 1 else path.removeprefix(self._folder)

    def shortened(self, message: str) -> str:
        subject, _, rest = message.partition(": ")
        if subject in self._numbers:
            message = f"{self.name(subject)}: {rest}"
        return message.replace(self._song, Path(self._song).name).replace(self._folder, "")

    def tint(self, path: str) -> str:
        return f"--hue:{(200 + self._numbers[path] * _GOLDEN_ANGLE) % 360:.0f}"


def clock(seconds: float, *, tenths: bool = True) -> str:
    minutes, rest = divmod(round(seconds * 10) if tenths else round(seconds) * 10, 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{hours}:{rest // 10:02}" + (f".{rest % 10}" if tenths else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
