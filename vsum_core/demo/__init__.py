"""A day out in six drawn scenes, and a song, for trying vsum with no files of one's own."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.reformatter import VideoReformatter

from vsum_core.demo import daytime, evening, song
from vsum_core.demo.canvas import HEIGHT, WIDTH, Scene
from vsum_core.errors import VsumError
from vsum_core.export.film import set_up_rec709
from vsum_core.export.staging import naming_faults, staged
from vsum_core.media.container import open_media
from vsum_core.progress import Progress, no_progress

_FPS = 24
_SECONDS = 12
_SCENES = (daytime.balloons, daytime.train, daytime.regatta, daytime.forest, evening.fair, evening.fireworks)
_DAWN, _BETWEEN_SCENES = datetime(2024, 9, 21, 6, 30, tzinfo=UTC), timedelta(hours=3)
_SIGNATURE = "Made by vsum demo"


def make_demo(folder: Path, *, progress: Progress = no_progress) -> tuple[list[Path], Path]:
    """The videos in shooting order, and the song. An earlier run's are kept; nothing is overwritten."""
    writers = {
        folder / f"{index + 1}-{scene.__name__}.mp4": partial(_film, scene, _DAWN + index * _BETWEEN_SCENES)
        for index, scene in enumerate(_SCENES)
    } | {folder / "song.wav": partial(_record)}
    missing = [path for path in writers if not _is_already_made(path)]
    with naming_faults(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with staged(missing) as drafts:
        for done, (path, draft) in enumerate(zip(missing, drafts, strict=True)):
            progress("Drawing the demo", done / len(missing))
            with naming_faults(path):
                writers[path](draft)
    progress("Drawing the demo", 1.0)
    *videos, music = writers
    return videos, music


def _is_already_made(path: Path) -> bool:
    if not os.path.lexists(path):
        return False
    try:
        with open_media(str(path)) as container:
            if container.metadata.get("comment") == _SIGNATURE:
                return True
    except VsumError:
        pass
    raise VsumError(
        f"{path}: the demo would overwrite this file, which is not its own; choose another folder"
    )


@contextmanager
def _signed(path: Path) -> Iterator[OutputContainer]:
    with av.open(f"file:{path}", "w") as container:
        container.metadata["comment"] = _SIGNATURE
        yield container


def _film(make_scene: Callable[[], Scene], shot_at: datetime, path: Path) -> None:
    scene, to_yuv = make_scene(), VideoReformatter()
    with _signed(path) as container:
        container.metadata["creation_time"] = shot_at.isoformat()
        video = container.add_stream("libx264", _FPS, {"preset": "ultrafast", "crf": "21", "g": str(_FPS)})
        set_up_rec709(video, (WIDTH, HEIGHT))
        for index in range(_SECONDS * _FPS):
            frame = av.VideoFrame.from_numpy_buffer(scene(index / _FPS), format="rgb24")
            frame = to_yuv.reformat(
                frame, format="yuv420p", dst_colorspace="itu709", dst_color_range="MPEG", threads=1
            )
            frame.pts, frame.time_base = index, Fraction(1, _FPS)
            container.mux(video.encode(frame))
        container.mux(video.encode(None))


def _record(path: Path) -> None:
    with _signed(path) as container:
        audio = container.add_stream("pcm_s16le", song.RATE, layout="stereo")
        frame = av.AudioFrame.from_ndarray(song.compose(), format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = song.RATE, 0
        container.mux(audio.encode(frame) + audio.encode(None))
