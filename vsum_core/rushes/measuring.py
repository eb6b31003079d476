"""The tasks that take a closer measure of a shot that may be a retake."""

from itertools import pairwise

import cv2
import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.cuts import CUT_PICTURE_SIZE
from vsum_core.footage.frame_distance import Glance, flow_between
from vsum_core.footage.scan import THUMBNAIL_SIZE
from vsum_core.media.audio import read_audio
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.info import VideoInfo
from vsum_core.rushes.action import FLOW_SECONDS
from vsum_core.rushes.words import SAMPLE_RATE, band_levels


def voice(info: VideoInfo, start: float, end: float) -> Arrays:
    (samples,) = read_audio(info.path, rate=SAMPLE_RATE, channels=1, start=start, end=end, origin=info.origin)
    return {"levels": band_levels(samples).astype(np.float16)}


def movement(info: VideoInfo, start: float, end: float) -> Arrays:
    """Thumbnails, and the optical flow between them as (time, x or y, row, column) in pixels a second."""
    shrink = Scaler(info, *CUT_PICTURE_SIZE)
    glances: list[Glance] = []
    for time, frame in frames_between(info, start, end, rough=True):
        if time >= start + len(glances) * FLOW_SECONDS - 0.01:
            glances.append(Glance(time, shrink(frame)))
    scale = THUMBNAIL_SIZE[0] / CUT_PICTURE_SIZE[0]
    flows = [
        _thumbnail(flow_between(first, second)).transpose(2, 0, 1)
        * scale
        / max(second.time - first.time, 0.01)
        for first, second in pairwise(glances)
    ]
    return {
        "flow": np.array(flows, np.float16),
        "thumbnails": np.array([_thumbnail(glance.picture) for glance in glances]),
    }


def _thumbnail(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)
