"""A song's analysis as a cached task."""

from vsum_core.analysis.analyst import Analyst, Task
from vsum_core.analysis.cache import Arrays
from vsum_core.music.song import Song
from vsum_core.settings import Settings

_WORTH_IN_SECONDS_OF_FOOTAGE = 30.0


def song_task(path: str, settings: Settings) -> Task:
    corrections = (settings.tempo, settings.tempo_factor, settings.bar_shift)
    return Task(f"{__name__}:analysed", path, corrections, _WORTH_IN_SECONDS_OF_FOOTAGE)


def hear(path: str, settings: Settings, analyst: Analyst) -> Song:
    return Song.from_arrays(analyst.result(song_task(path, settings), "Listening"))


def analysed(path: str, tempo: float | None, tempo_factor: float, bar_shift: int) -> Arrays:
    from vsum_core.music.analysis import analyse_song

    return analyse_song(path, tempo=tempo, tempo_factor=tempo_factor, bar_shift=bar_shift).to_arrays()
