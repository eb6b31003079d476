"""The edit as an H.264 film, made frame by frame so that memory does not grow with its length."""

from contextlib import closing
from fractions import Fraction

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from av.video.stream import VideoStream

from vsum_core.export.film.picture import film_frames
from vsum_core.export.film.sound import SAMPLE_RATE, has_sound, mixed_blocks
from vsum_core.export.output import Output, Size

VIDEO_CODEC, VIDEO_OPTIONS = "libx264", {"preset": "veryfast", "crf": "18"}
AUDIO_CODEC, AUDIO_OPTIONS = "aac", {"b": "192k", "aac_coder": "fast"}

# The index goes first so that a browser can start at once, and counts in samples so that lengths are exact.
_MUXER_OPTIONS = {"movflags": "+faststart", "movie_timescale": str(SAMPLE_RATE)}


def write(output: Output) -> None:
    try:
        with av.open(f"file:{output.file}", "w", format="mp4", container_options=_MUXER_OPTIONS) as film:
            _encode(output, film)
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None


def _encode(output: Output, film: OutputContainer) -> None:
    edit = output.edit
    video = _add_video(output, film)
    audio = _add_audio(film) if has_sound(output) else None
    samples = 0
    with closing(film_frames(output)) as frames, closing(mixed_blocks(output)) as blocks:
        for index, frame in enumerate(frames):
            output.progress("Rendering", index / edit.frames)
            # Left as decoded, the type would force the camera's pattern of keyframes on the encoder.
            frame.pts, frame.time_base, frame.pict_type = index, 1 / edit.fps, PictureType.NONE
            film.mux(video.encode(frame))
            while audio and samples < round((index + 1) / edit.fps * SAMPLE_RATE):
                block = next(blocks)
                film.mux(audio.encode(_audio_frame(block, samples)))
                samples += block.shape[1]
    film.mux(video.encode(None) + (audio.encode(None) if audio else []))
    output.progress("Rendering", 1.0)


def _add_video(output: Output, film: OutputContainer) -> VideoStream:
    video = film.add_stream(VIDEO_CODEC, output.edit.fps, VIDEO_OPTIONS)
    assert isinstance(video, VideoStream)
    set_up_rec709(video, output.picture_size())
    return video


def set_up_rec709(video: VideoStream, size: Size) -> None:
    encoder = video.codec_context
    encoder.width, encoder.height = size
    encoder.pix_fmt, encoder.thread_type = "yuv420p", "FRAME"
    encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
    encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709


def _add_audio(film: OutputContainer) -> AudioStream:
    audio = film.add_stream(AUDIO_CODEC, SAMPLE_RATE, AUDIO_OPTIONS, layout="stereo")
    assert isinstance(audio, AudioStream)
    return audio


def _audio_frame(block: np.ndarray, first_sample: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(block, format="fltp", layout="stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), first_sample
    return frame
