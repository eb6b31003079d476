"""Drawing along a stretch of time. Shapes are SVG and text is HTML, so a chart fits any width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from vsum_core.export.markup import Child, node
from vsum_core.export.report.labels import clock

_UNITS = 10_000  # across a drawing, which is 100 high
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)


@dataclass(frozen=True)
class Axis:
    start: float
    end: float

    def share(self, time: float) -> float:
        return min(max((time - self.start) / max(self.end - self.start, 1e-6), 0.0), 1.0)

    def placed(self, start: float, end: float) -> str:
        return f"left:{self.share(start):.3%};width:{self.share(end) - self.share(start):.3%}"

    def lines(self, times: Iterable[float], kind: str, *, top: int = 0) -> Element:
        inside = (time for time in times if self.start < time < self.end)
        return node(
            "path", d="".join(f"M{self.share(t) * _UNITS:.1f} {top}V100" for t in inside), class_=kind
        )

    def area(self, times: np.ndarray, values: np.ndarray, points: int) -> Element:
        """Values from 0 to 1, averaged down to so many points."""
        inside = (times >= self.start) & (times <= self.end)
        if not inside.any():
            return node("path")
        firsts = np.unique(np.linspace(0, inside.sum(), points, endpoint=False).astype(int))
        counts = np.diff(firsts, append=inside.sum())
        times, values = (np.add.reduceat(series[inside], firsts) / counts for series in (times, values))
        heights = 100 - 96 * values.clip(0, 1)
        outline = " ".join(
            f"{self.share(t) * _UNITS:.0f} {y:.0f}" for t, y in zip(times, heights, strict=True)
        )
        return node("path", d=f"M0 100V{heights[0]:.0f}L{outline}H{_UNITS}V100Z", class_="area")

    def ticks(self, most: int) -> Element:
        step = next((s for s in _TICK_SECONDS if (self.end - self.start) / s <= most), self.end - self.start)
        times = np.arange(math.ceil(self.start / step) * step, self.end - step / 3, step)
        marks = (
            node("span", clock(time, tenths=False), style=f"left:{self.share(time):.3%}") for time in times
        )
        return node("div", marks, class_="ticks")


def drawing(description: str, *shapes: Child) -> Element:
    box = f"0 0 {_UNITS} 100"
    return node("svg", shapes, viewBox=box, preserveAspectRatio="none", role="img", aria_label=description)


def caption(text: str) -> Element:
    return node("p", text, class_="caption")
