"""Small videos and songs whose right answers are known."""

import wave
from fractions import Fraction

import av
import cv2
import numpy as np

SIZE = (320, 180)
_BITS = 14


def scene(seed, *, size=SIZE, speed=20.0):
    """A function from seconds to an RGB picture: a pan over a textured landscape, with a ball in it."""
    rng = np.random.default_rng(seed)
    width, height = size
    world = np.zeros((height, 4 * width, 3), np.float32) + rng.uniform(60, 190, 3).astype(np.float32)
    for cells, strength in ((3, 45), (9, 25), (40, 14)):
        noise = rng.normal(0, strength, (cells, cells * 7, 3)).astype(np.float32)
        world += cv2.resize(noise, (4 * width, height), interpolation=cv2.INTER_CUBIC)
    world = world.clip(0, 255).astype(np.uint8)
    for _ in range(60):
        x, y, w, h = (rng.random(4) * (4 * width, height, width / 8, height / 4)).astype(int).tolist()
        cv2.rectangle(world, (x, y), (x + w, y + h), rng.integers(0, 255, 3).tolist(), -1)
    colour = rng.integers(0, 255, 3).tolist()

    def draw(time):
        travelled = time * speed * width / 320
        left = int(abs((travelled + 3 * width) % (6 * width) - 3 * width))
        picture = world[:, left : left + width].copy()
        centre = (
            int(width * (0.5 + 0.3 * np.sin(time + seed))),
            int(height * (0.6 + 0.2 * np.cos(2 * time))),
        )
        return cv2.circle(picture, centre, height // 9, colour, -1)

    return draw


def shots(lengths, *, seed=0, **look):
    """Scenes of the given lengths in seconds, one after another."""
    scenes = [scene(seed + index, **look) for index in range(len(lengths))]
    ends = np.cumsum(lengths)
    return lambda time: scenes[min(np.searchsorted(ends, time + 1e-6), len(scenes) - 1)](time)


def numbered(draw, rate):
    """Draw each frame's number along its top edge, as black and white blocks."""

    def draw_with_number(time):
        picture = draw(time)
        height, width = picture.shape[:2]
        for bit in range(_BITS):
            lit = round(time * rate) >> bit & 1
            picture[: height // 12, bit * width // _BITS : (bit + 1) * width // _BITS] = 255 * lit
        return picture

    return draw_with_number


def read_number(picture):
    """The number drawn by `numbered`, from an upright 8-bit picture that fills the frame."""
    height, width = picture.shape[:2]
    return sum(int(picture[height // 24, int((b + 0.5) * width / _BITS), 1] > 127) << b for b in range(_BITS))


def write_video(
    path, draw, seconds, *, rate=30, gop=30, codec="libx264", pix_fmt="yuv420p", options=None,
    sound=None, sound_codec="aac", sound_start=0.0, metadata=None, times=None, start=0.0, configure=None,
    container_options=None,
):  # fmt: skip
    """`sound` is mono samples at 48 kHz. `times` lists the frames of a variable-rate file."""
    rate = Fraction(rate)
    times = [index / rate for index in range(round(seconds * rate))] if times is None else times
    if codec == "libx264":
        options = {"preset": "veryfast", "sc_threshold": "0", "threads": "1", **(options or {})}
    with av.open(f"file:{path}", "w", container_options=container_options) as container:
        container.metadata.update(metadata or {})
        video = container.add_stream(codec, rate=rate, options=options or {})
        encoder = video.codec_context
        encoder.height, encoder.width = draw(0.0).shape[:2]
        encoder.pix_fmt, encoder.gop_size = pix_fmt, gop
        if configure:
            configure(video)
        audio = None if sound is None else container.add_stream(sound_codec, rate=48000, layout="mono")
        packets = []
        for time in times:
            frame = av.VideoFrame.from_ndarray(draw(float(time)), format="rgb24")
            frame.pts, frame.time_base = round((time + start) * rate), 1 / rate
            packets += video.encode(frame)
        packets += video.encode(None)
        if audio:
            frame = av.AudioFrame.from_ndarray(np.float32(sound)[None], format="fltp", layout="mono")
            frame.sample_rate, frame.time_base = 48000, Fraction(1, 48000)
            frame.pts = round((start + sound_start) * 48000)
            packets += audio.encode(frame) + audio.encode(None)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return str(path)


def beep(seconds, at):
    time = np.arange(round(seconds * 48000)) / 48000
    return 0.8 * np.sin(2 * np.pi * 1000 * time) * ((time >= at) & (time < at + 0.1))


def write_song(path, seconds, *, bpm=120, first_beat=0.5, level=lambda time: 1.0):
    """A drum in 4/4 with a heavy first beat, as a WAV file. Returns its path and its beats."""
    rate = 22050
    beats = np.arange(first_beat, seconds - 0.05, 60 / bpm)
    samples = np.zeros(round(seconds * rate) + rate)
    time = np.arange(rate // 3) / rate
    click = np.random.default_rng(0).normal(0, 0.12, time.size) * np.exp(-90 * time)
    for index, beat in enumerate(beats):
        pitch, weight = (60, 0.6) if index % 4 == 0 else (200, 0.3)
        hit = weight * np.sin(2 * np.pi * pitch * time) * np.exp(-20 * time) + click
        samples[round(beat * rate) :][: time.size] += hit * level(beat)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples[:-rate].clip(-1, 1) * 32767).astype("<i2").tobytes())
    return str(path), beats
