"""Which source frame each frame of the film shows."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby, repeat

import av
import numpy as np
from av.filter import Graph

from vsum_core.edit import Clip
from vsum_core.errors import VsumError
from vsum_core.export.fit import Fitter, filter_graph
from vsum_core.export.output import Output, Size
from vsum_core.media.frames import TimedFrame, frames_between
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import TOLERANCE, packets_from

_MICROSECOND = Fraction(1, 1_000_000)


def film_frames(output: Output) -> Generator[av.VideoFrame, None, None]:
    """Frame k of a clip is the source frame that is showing k / fps into it. Gaps are black."""
    fps, size, reached = output.edit.fps, output.picture_size(), 0
    fit = Fitter(size)
    for run in _runs(output):
        if run[0].start > reached:
            yield from repeat(_black(size), run[0].start - reached)
        reached = run[-1].end
        info = output.info(run[0].path)
        times = (clip.source_start + float(k / fps) for clip in run for k in range(clip.frames))
        end = run[-1].source_end(fps)
        with closing(frames_for(info, run[0].source_start, end, threads=0)) as decoded:
            previous = None
            for frame in showing_at(times, _deinterlaced(decoded, every_field=fps > info.rate)):
                if frame is not previous:
                    previous, fitted = frame, fit(frame, info)
                yield fitted


def _black(size: Size) -> av.VideoFrame:
    planes = np.full((size[1] * 3 // 2, size[0]), 128, np.uint8)
    planes[: size[1]] = 16
    return av.VideoFrame.from_ndarray(planes, format="yuv420p")


def _runs(output: Output) -> Iterator[list[Clip]]:
    """Clips that one pass of a decoder serves, because a seek would land on frames that it has passed."""
    run: list[Clip] = []
    for clip in output.edit.clips:
        if run and not _follows_closely(output, run[-1], clip):
            yield run
            run = []
        run.append(clip)
    yield run


def _follows_closely(output: Output, before: Clip, clip: Clip) -> bool:
    reached = before.source_end(output.edit.fps)
    if clip.path != before.path or clip.start != before.end or clip.source_start < reached - TOLERANCE:
        return False
    return keyframe_before(output.info(clip.path), clip.source_start) <= reached + TOLERANCE


def keyframe_before(info: VideoInfo, time: float) -> float:
    """Where decoding has to begin in order to show this time."""
    return next((start for start, _ in packets_from(info, time)), time)


def frames_for(
    info: VideoInfo, start: float, end: float, *, threads: int
) -> Generator[TimedFrame, None, None]:
    """The frames of a range. If damage has taken them all, the next that decodes stands in."""
    for until in (end, math.inf):
        frames = frames_between(info, start, until, threads=threads)
        if first := next(frames, None):
            yield first
            yield from frames
            return
    raise VsumError(f"{info.path}: no frame can be decoded from {start:.2f} s on")


def showing_at(times: Iterable[float], frames: Iterator[TimedFrame]) -> Iterator[av.VideoFrame]:
    showing, upcoming = next(frames), next(frames, None)
    for time in times:
        while upcoming and upcoming[0] <= time + TOLERANCE:
            showing, upcoming = upcoming, next(frames, None)
        yield showing[1]


def _deinterlaced(frames: Iterable[TimedFrame], *, every_field: bool) -> Iterator[TimedFrame]:
    def kind(timed: TimedFrame) -> tuple[int, int, str] | None:
        frame = timed[1]
        return (frame.width, frame.height, frame.format.name) if frame.interlaced_frame else None

    mode = "send_field" if every_field else "send_frame"
    return chain.from_iterable(
        _through_bwdif(alike, mode) if interlaced else alike for interlaced, alike in groupby(frames, kind)
    )


def _through_bwdif(frames: Iterator[TimedFrame], mode: str) -> Iterator[TimedFrame]:
    first = next(frames)
    graph = filter_graph(first[1], [("bwdif", {"mode": mode})], _MICROSECOND)
    for time, frame in chain([first], frames):
        frame.pts, frame.time_base = round(time / _MICROSECOND), _MICROSECOND
        graph.vpush(frame)
        yield from _ready(graph)
    graph.vpush(None)
    yield from _ready(graph)


def _ready(graph: Graph) -> Iterator[TimedFrame]:
    while True:
        try:
            frame = graph.vpull()
        except (av.BlockingIOError, av.EOFError):
            return
        yield frame.time or 0.0, frame
