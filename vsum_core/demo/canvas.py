"""A few brushes, and a camera that looks at a painted backdrop."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 640, 360

Scene = Callable[[float], np.ndarray]  # from seconds to an RGB picture
Colour = str | Sequence[float]  # "ff8800", or red, green and blue

_BACKDROP_SCALE = 1.5  # finer than the film, so that it stays sharp under a moving camera
_SUBPIXEL_BITS = 4


class Canvas:
    """A picture, drawn on in the scene's own units: the film's pixels when the camera has no zoom."""

    def __init__(self, picture: np.ndarray, scale: float, corner: tuple[float, float] = (0, 0)) -> None:
        self.picture, self._scale, self._corner = picture, scale, np.array(corner)

    @classmethod
    def backdrop(cls, width: int, *sky: Colour, horizon: float = HEIGHT) -> "Canvas":
        rows = np.arange(round(HEIGHT * _BACKDROP_SCALE)) / _BACKDROP_SCALE
        column = _gradient(sky, rows / horizon).astype(np.uint8)
        return cls(np.repeat(column[:, None], round(width * _BACKDROP_SCALE), axis=1), _BACKDROP_SCALE)

    @property
    def width(self) -> float:
        return self.picture.shape[1] / self._scale

    def view(self, centre: float, zoom: float = 1, *, towards: float = 0.5) -> "Canvas":
        """What the camera sees, ready for the things that move. It zooms towards a share of the height."""
        left, top = centre - WIDTH / 2 / zoom, towards * (HEIGHT - HEIGHT / zoom)
        step = self._scale / zoom
        camera = np.array([[step, 0, left * self._scale], [0, step, top * self._scale]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(
            self.picture, camera, (WIDTH, HEIGHT), flags=flags, borderMode=cv2.BORDER_REFLECT
        )
        return Canvas(picture, zoom, (left, top))

    def shape(self, colour: Colour, points: ArrayLike) -> None:
        cv2.fillPoly(self.picture, [self._fixed(points)], rgb(colour), cv2.LINE_AA, _SUBPIXEL_BITS)

    def box(self, colour: Colour, x: float, y: float, width: float, height: float) -> None:
        self.shape(colour, [(x, y), (x + width, y), (x + width, y + height), (x, y + height)])

    def oval(self, colour: Colour, x: float, y: float, radius: float, tall: float | None = None) -> None:
        self.shape(colour, ring(int(min(10 + 2 * radius, 64))) * (radius, tall or radius) + (x, y))

    def line(self, colour: Colour, points: ArrayLike, weight: float = 1) -> None:
        """One line through the points, or several if they are given as a stack of lines."""
        lines = self._fixed(points)
        thickness = max(1, round(weight * self._scale))
        strokes = list(lines.reshape(-1, *lines.shape[-2:]))
        cv2.polylines(self.picture, strokes, False, rgb(colour), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    def glow(self, colour: Colour, x: float, y: float, radius: float) -> None:
        rows, columns = (np.arange(side, dtype=np.float32) / self._scale for side in self.picture.shape[:2])
        strength = np.exp(-np.hypot(rows[:, None] - y, columns - x) / radius)[..., None]
        self.picture += (
            ((np.array(rgb(colour), np.float32) - self.picture) * strength).astype(int).astype(np.uint8)
        )

    def land(self, skyline: np.ndarray, *colours: Colour, depth: float = 110) -> None:
        """Fill everything under a line, shading from the first colour at its top to the last."""
        mask = Canvas(np.zeros_like(self.picture), self._scale)
        mask.shape("ffffff", [*skyline, (self.width, HEIGHT), (0, HEIGHT)])
        rows = np.arange(len(self.picture)) / self._scale
        paint = _gradient(colours, (rows - skyline[:, 1].min()) / depth).astype(np.float32)[:, None]
        cover = mask.picture.astype(np.float32) / 255
        self.picture = (self.picture + (paint - self.picture) * cover).astype(np.uint8)

    def cloud(self, colour: Colour, x: float, y: float, size: float) -> None:
        for across, up, wide, tall in (
            (0, 0, 2.4, 0.35),
            (-0.9, 0.3, 0.8, 0.5),
            (0.2, 0.5, 1, 0.75),
            (1.2, 0.2, 0.7, 0.4),
        ):
            self.oval(colour, x + across * size, y - up * size, wide * size, tall * size)

    def pine(self, colour: Colour, x: float, y: float, height: float) -> None:
        half = np.array(
            [
                (0, -1),
                (0.13, -0.66),
                (0.06, -0.67),
                (0.2, -0.36),
                (0.1, -0.38),
                (0.28, -0.05),
                (0.03, -0.08),
                (0.03, 0.1),
            ]
        )
        self.shape(colour, np.vstack([half, half[::-1] * (-1, 1)]) * height + (x, y))

    def add_grain(self, rng: np.random.Generator) -> None:
        """The tooth of paper, which also gives the motion analysis something to follow."""
        tooth = cv2.GaussianBlur(rng.standard_normal(self.picture.shape[:2], np.float32), (0, 0), 0.9)
        self.picture = (self.picture * (1 + 0.05 * tooth[..., None])).clip(0, 255).astype(np.uint8)

    def _fixed(self, points: ArrayLike) -> np.ndarray:
        return ((np.asarray(points) - self._corner) * (self._scale * 2**_SUBPIXEL_BITS)).astype(np.int32)


def rgb(colour: Colour) -> tuple[float, ...]:
    return tuple(bytes.fromhex(colour)) if isinstance(colour, str) else tuple(colour)


def blend(first: Colour, second: Colour, share: float) -> tuple[float, ...]:
    return tuple(a + (b - a) * share for a, b in zip(rgb(first), rgb(second), strict=True))


@cache
def ring(count: int) -> np.ndarray:
    """Points evenly around the unit circle."""
    return direction(np.arange(count) * 2 * np.pi / count)


def direction(angle: ArrayLike) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def ridge(
    rng: np.random.Generator, width: float, level: float, height: float, *, rough: float = 0.5
) -> np.ndarray:
    """A skyline of hills about a level. Towards a roughness of 0.6 they become mountains."""
    x = np.arange(0, width + 3, 3.0)
    waves = (rough**octave * np.sin(x / 95 * 1.9**octave + rng.uniform(0, 7)) for octave in range(6))
    return np.column_stack([x, level + height * sum(waves)])


def _gradient(colours: Sequence[Colour], shares: np.ndarray) -> np.ndarray:
    stops = np.linspace(0, 1, len(colours))
    return np.column_stack(
        [np.interp(shares, stops, channel) for channel in zip(*map(rgb, colours), strict=True)]
    )
