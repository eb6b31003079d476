from fractions import Fraction

import av
import numpy as np
import pytest


@pytest.fixture
def write_sound(tmp_path):
    """Write (channels, samples) or mono samples to a file, and return its path."""

    def write(samples, name="song.wav", *, rate=44_100, codec="pcm_s16le", cover=False):
        samples = np.atleast_2d(samples).astype(np.float32)
        layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
        with av.open(str(tmp_path / name), "w") as container:
            stream = container.add_stream(codec, rate=rate, layout=layout)
            if codec == "vorbis":
                stream.codec_context.options = {"strict": "experimental"}
            if cover:
                add_cover(container)
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), format="fltp", layout=layout)
            frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
            container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
        return str(tmp_path / name)

    return write


def add_cover(container):
    stream = container.add_stream("mjpeg", width=64, height=64, pix_fmt="yuvj420p")
    stream.disposition = av.stream.Disposition.attached_pic
    container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), format="rgb24")))
    container.mux(stream.encode(None))
