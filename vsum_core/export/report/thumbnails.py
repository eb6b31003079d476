"""One small picture for each clip and reject, for as little decoding as possible."""

import base64
import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import cv2

from vsum_core.edit import Clip, Rejected
from vsum_core.errors import VsumError
from vsum_core.export.film.picture import frames_for, keyframe_before, showing_at
from vsum_core.export.fit import Fitter
from vsum_core.export.output import Output
from vsum_core.media.frames import fitted_size
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import TOLERANCE

Shot = Clip | Rejected
Pictures = dict[Shot, str]  # as data URLs; a shot whose file cannot be read has none

_MAX_PICTURES = 4000
_FEW = 200
# The long side in pixels, and the JPEG quality.
_LARGE, _SMALL = (448, 78), (208, 65)


def thumbnails(output: Output) -> Pictures:
    edit = output.edit
    # Takes come before other rejects, since they are there to be compared.
    shots: list[Shot] = [*edit.clips, *sorted(edit.rejected, key=lambda shot: shot.group is None)]
    look = _LARGE if len(shots) <= _FEW else _SMALL
    passes = _plan(output, shots[:_MAX_PICTURES])
    pictures: Pictures = {}
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        for done, some in enumerate(pool.map(lambda each: _take(each[0], each[1], *look), passes), 1):
            pictures |= some
            output.progress("Making the storyboard", done / len(passes))
    finally:
        pool.shutdown(cancel_futures=True)
    return pictures


def _plan(output: Output, shots: list[Shot]) -> list[tuple[VideoInfo, dict[Shot, float]]]:
    """The moment to show of each shot. Those that follow the same keyframe share a pass of the decoder."""
    passes: dict[tuple[VideoInfo, float], dict[Shot, float]] = defaultdict(dict)
    for shot in shots:
        end = shot.source_end(output.edit.fps) if isinstance(shot, Clip) else shot.source_end
        with suppress(VsumError):
            info = output.info(shot.path)
            keyframe, moment = _moment(info, shot.source_start, end)
            passes[info, keyframe][shot] = moment
    return [(info, moments) for (info, _), moments in passes.items()]


def _moment(info: VideoInfo, start: float, end: float) -> tuple[float, float]:
    """A keyframe and the time to show: the keyframe itself if it is well inside, and else the middle."""
    middle, margin = (start + end) / 2, (end - start) / 5
    keyframe = keyframe_before(info, middle)
    if keyframe < start + margin and (later := keyframe_before(info, end - margin)) > middle:
        keyframe = later
    return keyframe, keyframe if keyframe >= start + margin else middle


def _take(info: VideoInfo, moments: dict[Shot, float], long_side: int, quality: int) -> Pictures:
    shots, times = sorted(moments, key=moments.__getitem__), sorted(moments.values())
    fit, pictures = Fitter(fitted_size(info, long_side)), {}
    with suppress(VsumError):
        frames = showing_at(times, frames_for(info, times[0], times[-1] + 2 * TOLERANCE, threads=1))
        for shot, frame in zip(shots, frames, strict=True):
            picture = fit(frame, info).to_ndarray(format="bgr24")
            _, jpeg = cv2.imencode(
                ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
            )
            pictures[shot] = f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}"
    return pictures
