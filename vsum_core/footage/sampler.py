"""Turns chosen frames into the rows of `Samples`."""

import av
import cv2
import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.appearance import still_features
from vsum_core.footage.embedding import embed
from vsum_core.footage.motion import motion_features
from vsum_core.footage.scan import EMBEDDING_SIZE, FEATURES, THUMBNAIL_SIZE
from vsum_core.media.frames import Scaler, fitted_size
from vsum_core.media.info import VideoInfo

_VIEW_SIDE = 480
_SMALL_SIDE = 160
_MIN_SMALL_SIDE = 48  # optical flow needs room for its pyramid


class Sampler:
    def __init__(self, info: VideoInfo) -> None:
        self._to_view = Scaler(info, *fitted_size(info, min(_VIEW_SIDE, max(info.width, info.height))))
        self._small_size = tuple(max(side, _MIN_SMALL_SIDE) for side in fitted_size(info, _SMALL_SIDE))
        self._rows: list[tuple[float, list[float], np.ndarray, np.ndarray]] = []

    def add(
        self, time: float, frame: av.VideoFrame, later: av.VideoFrame | None, seconds_later: float
    ) -> np.ndarray:
        """Measure a frame, with a later one for its motion. Returns its thumbnail."""
        view = self._to_view(frame)
        small = self._shrunk(view)
        measures = still_features(view, small)
        if later is not None and seconds_later > 0:
            pair = (
                cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
                for picture in (small, self._shrunk(self._to_view(later)))
            )
            measures |= motion_features(next(pair), next(pair), seconds_later)
        thumbnail = cv2.resize(small, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)
        self._rows.append((time, [measures.get(name, 0.0) for name in FEATURES], embed(view), thumbnail))
        return thumbnail

    def arrays(self) -> Arrays:
        times, features, embeddings, thumbnails = zip(*self._rows, strict=True) if self._rows else [()] * 4
        return {
            "times": np.array(times, np.float64),
            "features": np.array(features, np.float32).reshape(-1, len(FEATURES)),
            "embeddings": np.array(embeddings, np.float16).reshape(-1, EMBEDDING_SIZE),
            "thumbnails": np.array(thumbnails, np.uint8).reshape(-1, *THUMBNAIL_SIZE[::-1], 3),
        }

    def _shrunk(self, view: np.ndarray) -> np.ndarray:
        return cv2.resize(view, self._small_size, interpolation=cv2.INTER_AREA)
