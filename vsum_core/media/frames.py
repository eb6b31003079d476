"""Decoding frames, and turning them into upright pictures."""

import heapq
from collections.abc import Iterable, Iterator

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import VideoReformatter

from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import TOLERANCE, packets_from

TimedFrame = tuple[float, av.VideoFrame]

_MAX_DAMAGED_KEYFRAMES = 5


def frames_between(
    info: VideoInfo, start: float, end: float, *, threads: int = 1, rough: bool = False
) -> Iterator[TimedFrame]:
    """The frame that shows at `start` and those after it that begin before `end`, with their source times.

    Damaged frames are passed over. `threads=0` uses every core. `rough` is good enough to analyse.
    """
    showing = None
    for time, frame in _decoded_from_sound_keyframe(info, start, threads, rough):
        if time <= start + TOLERANCE:
            showing = (time, frame)
            continue
        if showing:
            yield showing
            showing = None
        if time >= end - TOLERANCE:
            return
        yield time, frame
    if showing:
        yield showing


def prepare_decoder(packet: av.Packet, *, threads: int = 1, rough: bool = False) -> VideoCodecContext:
    """The decoder of the packet's stream. Call this before it decodes anything."""
    decoder = packet.stream and packet.stream.codec_context
    assert isinstance(decoder, VideoCodecContext)
    decoder.thread_count, decoder.thread_type = threads, "AUTO"
    # In a large picture, the blocks that the loop filter hides vanish anyway once it is scaled down.
    is_large = decoder.width * decoder.height > 1_000_000
    decoder.options = {"skip_loop_filter": "all"} if rough and is_large else {}
    return decoder


def decode_alone(decoder: VideoCodecContext, packets: Iterable[av.Packet]) -> list[av.VideoFrame]:
    """Decode a keyframe and what follows it, and leave the decoder ready for another."""
    frames = [frame for packet in (*packets, None) for frame in _decode(decoder, packet)]
    decoder.flush_buffers()
    return frames


class Scaler:
    """Makes upright pictures of one size from a video's frames."""

    def __init__(self, info: VideoInfo, width: int, height: int, *, interpolation: str = "AREA") -> None:
        self._info, self._interpolation = info, interpolation
        self._stored_size = (height, width) if info.quarter_turns % 2 else (width, height)
        self._reformatter = VideoReformatter()

    def __call__(self, frame: av.VideoFrame, pixel_format: str = "rgb24") -> np.ndarray:
        picture = self._reformatter.reformat(
            frame, *self._stored_size, pixel_format, interpolation=self._interpolation, threads=1
        ).to_ndarray()
        if self._info.mirrored:
            picture = picture[:, ::-1]
        return np.ascontiguousarray(np.rot90(picture, self._info.quarter_turns))


def fitted_size(info: VideoInfo, long_side: int) -> tuple[int, int]:
    """The video's shape at another size, in even numbers."""
    scale = long_side / max(info.width, info.height)
    return max(2, 2 * round(info.width * scale / 2)), max(2, 2 * round(info.height * scale / 2))


def _decoded_from_sound_keyframe(
    info: VideoInfo, start: float, threads: int, rough: bool
) -> Iterator[TimedFrame]:
    """A damaged keyframe is patched from the picture before it. Without that picture, it comes out grey."""
    for tries_left in reversed(range(_MAX_DAMAGED_KEYFRAMES)):
        frames = _decoded_from(info, start, threads, rough)
        if (first := next(frames, None)) is None:
            return
        if not (first[1].is_corrupt and first[0] > TOLERANCE and tries_left):
            yield first
            yield from frames
            return
        start = max(0.0, first[0] - 0.01)


def _decoded_from(info: VideoInfo, start: float, threads: int, rough: bool) -> Iterator[TimedFrame]:
    decoder, in_decoding_order = None, False
    waiting: list[float] = []

    def timed(frames: list[av.VideoFrame]) -> Iterator[TimedFrame]:
        for frame in frames:
            if in_decoding_order and waiting:
                yield heapq.heappop(waiting), frame
            elif frame.pts is not None:
                yield frame.pts * tick - info.origin, frame

    source = packets_from(info, start)
    for time, packet in source:
        if decoder is None:
            decoder, tick = prepare_decoder(packet, threads=threads, rough=rough), float(packet.time_base)
            # AVI has no presentation times: frames take its stamps in the order that they come out.
            in_decoding_order = info.container in ("avi", "h264", "hevc")
        if in_decoding_order:
            heapq.heappush(waiting, time)
        yield from timed(_decode(decoder, packet))
    if decoder:
        yield from timed(_decode(decoder, None))


def _decode(decoder: VideoCodecContext, packet: av.Packet | None) -> list[av.VideoFrame]:
    try:
        return decoder.decode(packet)
    except av.FFmpegError:
        return []
