"""The first tasks on a file: its properties, and whether a preview can stand in for it."""

import json

import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.edit_json import to_plain
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.info import VideoInfo
from vsum_core.media.probe import probe
from vsum_core.media.timestamps import packets_from

_GLIMPSE_SIZE = (48, 27)


def describe(path: str) -> Arrays:
    described = to_plain(probe(path))
    return {"json": np.frombuffer(json.dumps(described).encode(), np.uint8)}


def keyframe_glimpses(info: VideoInfo) -> Arrays:
    """Tiny pictures of a keyframe early in the video and of one late in it."""
    times = [max(0.0, next(packets_from(info, share * info.duration), (0.0,))[0]) for share in (0.25, 0.8)]
    return glimpses(info, *times)


def glimpses(info: VideoInfo, *times: float) -> Arrays:
    shrink = Scaler(info, *_GLIMPSE_SIZE)
    frames = [frame for time in times for _, frame in frames_between(info, time, time, rough=True)]
    return {"times": np.array(times), "pictures": np.array([shrink(frame, "gray") for frame in frames])}
