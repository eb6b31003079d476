"""Footage as cameras write it, made from a few real clips.

A take is encoded once, as a loop that ends where it began, and repeated by copying its packets.
"""

import tempfile
import wave
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import av
import cv2
import numpy as np

from vsum_core.media.audio import audio_blocks
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.probe import probe

RATE = 30
WORK_FOLDER = Path(tempfile.gettempdir(), "vsum-speed")
_CLIPS = (
    "sam2_01_dog.mp4",
    "max-heromode.mp4",
    "sam2_03_blocks.mp4",
    "video-8.m4v",
    "sam2_05_default_juggle.mp4",
)
_SOUND_RATE = 48000

Pictures = Iterator[np.ndarray]


@dataclass(frozen=True)
class Format:
    codec: str
    size: tuple[int, int]
    pixels: str
    options: dict[str, str] = field(default_factory=dict)
    suffix: str = ".mp4"
    loop_seconds: int = 12
    takes: int = 5


def _h264(megabits: float, b_frames: int = 0, keyframe_seconds: int = 1) -> dict[str, str]:
    bits = round(megabits * 1e6)
    rate_control = {"b": str(bits), "maxrate": str(2 * bits), "bufsize": str(2 * bits)}
    groups = {"g": str(RATE * keyframe_seconds), "sc_threshold": "0", "bf": str(b_frames)}
    return {"preset": "superfast", **rate_control, **groups}


_X265 = f"log-level=none:keyint={RATE}:scenecut=0:open-gop=0:bitrate=60000"
FORMATS = {
    "h264": Format("libx264", (1920, 1080), "yuv420p", _h264(20)),
    "h264-b": Format("libx264", (1920, 1080), "yuv420p", _h264(20, b_frames=2)),
    "hevc": Format(
        "libx265", (3840, 2160), "yuv420p10le", {"preset": "ultrafast", "x265-params": _X265}, ".mp4", 4, 3
    ),
    "prores": Format("prores", (1920, 1080), "yuv422p10le", {"profile": "1"}, ".mov", 6, 2),
    "screen": Format("libx264", (1920, 1080), "yuv420p", _h264(2, 2, keyframe_seconds=10), ".mp4", 30, 1),
    "360p": Format("libx264", (640, 360), "yuv420p", _h264(0.8)),
}


class Studio:
    """Makes files in a folder, and finds them there on a later run."""

    def __init__(self, data: Path, folder: Path) -> None:
        self._data, self._folder = data, folder

    def card(self, kind: str, files: int, seconds: int) -> list[Path]:
        """Files of one unbroken shot each."""
        form = FORMATS[kind]
        paths = [self._folder / f"{kind}-{seconds}s" / f"{index:04}{form.suffix}" for index in range(files)]
        for index, path in enumerate(paths):
            if not path.exists():
                _once(path, partial(_repeat, self._take(kind, index % form.takes), seconds=seconds))
        return paths

    def reel(self, seconds: int) -> list[Path]:
        """One long file, with a cut about every 12 s, between keyframes."""
        form, cuts = FORMATS["h264"], (0, 311, 704, 1062, 1391, 1800)
        shots = (
            picture
            for take, (a, b) in enumerate(pairwise(cuts))
            for picture in islice(self._shot(form, take), b - a)
        )
        loop = _once(self._folder / "takes" / "reel.mp4", lambda draft: _encode(draft, form, shots, 60))
        return [_once(self._folder / f"reel-{seconds}s.mp4", lambda draft: _repeat(loop, draft, seconds))]

    def song(self, seconds: int) -> Path:
        def write(draft: Path) -> None:
            blocks = audio_blocks(str(self._data / "songs" / "lets_go_fishin.mp3"), rate=44100)
            samples = np.resize(np.hstack(list(blocks)).T, (seconds * 44100, 2))
            with wave.open(str(draft), "wb") as file:
                file.setparams((2, 2, 44100, 0, "NONE", ""))
                file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())

        return _once(self._folder / f"song-{seconds}s.wav", write)

    def _take(self, kind: str, take: int) -> Path:
        form = FORMATS[kind]
        pictures = _screen(form) if kind == "screen" else self._shot(form, take)
        path = self._folder / "takes" / f"{kind}-{take}{form.suffix}"
        return _once(path, lambda draft: _encode(draft, form, pictures, form.loop_seconds))

    def _shot(self, form: Format, take: int) -> Pictures:
        """A real clip, forwards and back, through a hand-held camera with a noisy sensor."""
        info, period = probe(str(self._data / "footage" / _CLIPS[take])), form.loop_seconds * RATE
        scale = Scaler(info, 960, 540)
        frames = [scale(frame) for _, frame in islice(frames_between(info, 0, info.duration), period // 2)]
        rng, (width, height) = np.random.default_rng(take), form.size
        grain = rng.integers(0, 7, (height + 64, width, 3), np.uint8)
        for index in range(10 * period):
            turn = 2 * np.pi * index / period
            sway = 8 * np.sin(turn * np.array([2, 3]) + take) + 1.5 * np.sin(turn * np.array([13, 17]))
            zoom = 1.06 * width / 960
            placement = np.array([[zoom, 0, (sway[0] - 27) * zoom], [0, zoom, (sway[1] - 15) * zoom]])
            source = frames[round((len(frames) - 1) * (1 - abs(2 * (index % period) / period - 1)))]
            yield cv2.add(cv2.warpAffine(source, placement, form.size), grain[rng.integers(64) :][:height])


def _screen(form: Format) -> Pictures:
    """A page of text that scrolls now and then, under a wandering pointer."""
    rng, (width, height) = np.random.default_rng(0), form.size
    page = np.full((2 * height, width, 3), 245, np.uint8)
    for line in range(40, 2 * height, 30):
        words = " ".join(
            "".join(rng.choice(list("etaoinshrdlu"), rng.integers(2, 9))) for _ in range(rng.integers(20))
        )
        cv2.putText(
            page,
            words,
            (320, line),
            cv2.FONT_HERSHEY_SIMPLEX,
            0.7,
            rng.integers(0, 130, 3).tolist(),
            1,
            cv2.LINE_AA,
        )
    for index in range(form.loop_seconds * RATE):
        turn = 2 * np.pi * index / (form.loop_seconds * RATE)
        picture = page[int(np.clip(0.5 - 1.5 * np.cos(turn), 0, 1) * height) :][:height].copy()
        picture[:, :280] = (40, 60, 90)
        yield cv2.circle(
            picture,
            (int(960 + 500 * np.sin(5 * turn)), int(540 + 300 * np.sin(3 * turn))),
            9,
            (200, 30, 30),
            -1,
        )


def _once(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        make(draft := path.with_name(f".draft{path.suffix}"))
        draft.replace(path)
    return path


def _encode(path: Path, form: Format, pictures: Pictures, seconds: int) -> None:
    with av.open(str(path), "w") as container:
        video = container.add_stream(form.codec, rate=RATE, options=form.options)
        assert isinstance(video, av.VideoStream)
        encoder = video.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt = form.size, form.pixels
        encoder.color_trc = encoder.color_primaries = encoder.colorspace = 1
        encoder.thread_type = "FRAME"  # one slice a picture, as cameras write
        audio = container.add_stream("aac", rate=_SOUND_RATE, layout="stereo")
        room = np.random.default_rng(0).normal(0, 0.02, (2, seconds * _SOUND_RATE)).astype(np.float32)
        sound = av.AudioFrame.from_ndarray(room, format="fltp", layout="stereo")
        sound.sample_rate, sound.pts = _SOUND_RATE, 0
        packets: list[av.Packet] = [*audio.encode(sound), *audio.encode(None)]
        for index, picture in enumerate(islice(pictures, seconds * RATE)):
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = index, Fraction(1, RATE)
            packets += video.encode(frame)
        container.mux(
            sorted([*packets, *video.encode(None)], key=lambda packet: (packet.dts or 0) * packet.time_base)
        )


def _repeat(loop: Path, path: Path, seconds: int) -> None:
    period = round(probe(str(loop)).duration)
    with av.open(str(path), "w") as container, av.open(str(loop)) as template:
        streams = [container.add_stream_from_template(stream) for stream in template.streams]
        for start in range(0, seconds, period):
            with av.open(str(loop)) as source:
                for packet in source.demux():
                    if (
                        packet.pts is None
                        or packet.dts is None
                        or not 0 <= packet.pts * packet.time_base < min(period, seconds - start)
                    ):
                        continue
                    shift = int(start / packet.time_base)
                    packet.pts, packet.dts, packet.stream = (
                        packet.pts + shift,
                        packet.dts + shift,
                        streams[packet.stream_index],
                    )
                    container.mux(packet)
