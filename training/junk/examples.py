"""Labelled samples, measured just as a scan measures its frames."""

from collections.abc import Callable, Iterable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from training.junk import pictures
from training.junk.staging import reframed, relit, with_decoy, with_slate
from vsum_core.footage.appearance import still_features
from vsum_core.footage.embedding import embed
from vsum_core.footage.scan import FEATURES, THUMBNAIL_SIZE, Samples


def plain_examples(frames: Sequence[np.ndarray], count: int, rng: Generator) -> tuple[Samples, np.ndarray]:
    """Bars, flat frames and real pictures, with their labels."""

    def real() -> np.ndarray:
        return reframed(frames[rng.integers(len(frames))], rng)

    makers: list[tuple[str, Callable[[], np.ndarray]]] = [
        *[("bars", lambda: pictures.colour_bars(rng))] * 2,
        *[("flat", lambda: pictures.flat_frame(rng))] * 3,
        *[("", lambda: pictures.night(real(), rng))] * 2,
        ("", lambda: pictures.log_or_fog(real(), rng)),
        ("", lambda: pictures.sky_or_snow(rng)),
        *[("", lambda: rng.choice(pictures.DRAWN_SCENES)(rng))] * 4,  # type: ignore[arg-type]
        ("", real),
    ]
    chosen = [makers[index % len(makers)] for index in range(count)]
    return measured(make() for _, make in chosen), np.array([label for label, _ in chosen])


def slate_examples(frames: Sequence[np.ndarray], count: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Embeddings, and whether each shows a slate."""

    def real() -> np.ndarray:
        """The web videos are soft. Mosaics of them are not, so sharpness does not pass for a slate."""
        side = rng.choice([1, 1, 1, 2, 3])
        tiles = [
            [reframed(frames[row], rng) for row in rows]
            for rows in rng.integers(len(frames), size=(side, side))
        ]
        mosaic = np.vstack([np.hstack(row) for row in tiles])
        return cv2.resize(mosaic, pictures.SIZE, interpolation=cv2.INTER_AREA)

    def picture(kind: int) -> np.ndarray:
        if kind < 4:
            return with_slate(real(), rng)
        if kind < 8:
            return real()
        return with_decoy(real(), real(), rng) if kind < 10 else rng.choice(pictures.DRAWN_SCENES)(rng)  # type: ignore[arg-type]

    kinds = np.arange(count) % 11
    return np.array([embed(relit(picture(kind), rng)) for kind in kinds]), kinds < 4


def measured(views: Iterable[np.ndarray]) -> Samples:
    """Without embeddings, which the SVMs do not use."""
    features, thumbnails = [], []
    for view in views:
        small = cv2.resize(view, (160, 90), interpolation=cv2.INTER_AREA)
        measures = still_features(view, small)
        features.append([measures.get(name, 0.0) for name in FEATURES])
        thumbnails.append(cv2.resize(small, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA))
    count = len(features)
    return Samples(
        np.arange(count), np.array(features, np.float32), np.empty((count, 0)), np.array(thumbnails)
    )
