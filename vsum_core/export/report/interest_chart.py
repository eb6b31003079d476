"""Each file's interest curve, with the ranges that were chosen and rejected."""

import math
from collections import defaultdict
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import vsum_core
from vsum_core.edit import Edit, Source
from vsum_core.errors import VsumError
from vsum_core.export.markup import Child, node
from vsum_core.export.output import Output
from vsum_core.export.report.axis import Axis, caption, drawing
from vsum_core.export.report.labels import Labels, clock, counted

_MAX_POINTS, _POINTS_IN_ALL = 800, 100_000
_MAX_UNUSED_FILES = 200
_MIN_ROW_SECONDS = 40


@dataclass(frozen=True)
class _Range:
    start: float
    end: float
    title: str
    link: str | None = None  # to its card, if it was chosen


def interest(output: Output, labels: Labels) -> Child:
    edit = output.edit
    ranges = _ranges_by_file(edit)
    sources, left_out = _sources_to_draw(edit)
    try:
        curves = vsum_core.interest_curves(sources, progress=output.progress)
    except VsumError as error:
        return [caption(f"The curves cannot be drawn: {labels.shortened(str(error))}")]
    drawn = [(s, curve) for s, curve in zip(sources, curves, strict=True) if curve and len(curve.times)]
    axes = [Axis(s.start, min(s.end or math.inf, output.info(s.path).duration)) for s, _ in drawn]
    row_seconds = max(
        [_MIN_ROW_SECONDS, *(axis.end - axis.start for axis in axes)]
    )  # the longest fills a row
    charts = []
    for (source, curve), axis in zip(drawn, axes, strict=True):
        area = axis.area(curve.times, curve.scores, min(_MAX_POINTS, _POINTS_IN_ALL // len(drawn) + 2))
        width = (axis.end - axis.start) / row_seconds
        charts.append(_chart(source.path, axis, area, ranges[source.path], labels, width))
    about = "How interesting each moment is judged to be. Coloured ranges are in the edit"
    about += ", and hatched ones were rejected." if edit.rejected else "."
    about += f" Not shown: {counted(left_out, 'unused file')}." if left_out else ""
    about += (
        f" Could not be read: {counted(len(sources) - len(drawn), 'file')}."
        if len(drawn) < len(sources)
        else ""
    )
    return [caption(about), node("div", charts, class_="curves")]


def _ranges_by_file(edit: Edit) -> dict[str, list[_Range]]:
    ranges = defaultdict(list)
    for shot in edit.rejected:
        ranges[shot.path].append(_Range(shot.source_start, shot.source_end, f"Rejected: {shot.reason}"))
    for number, clip in enumerate(edit.clips, 1):
        end = clip.source_end(edit.fps)
        ranges[clip.path].append(_Range(clip.source_start, end, f"Clip {number}", f"#clip-{number}"))
    return ranges


def _sources_to_draw(edit: Edit) -> tuple[list[Source], int]:
    """Every source that is used and the first of the others, and how many are left out."""
    used, skipped = dict.fromkeys(clip.path for clip in edit.clips), {file.path for file in edit.skipped}
    sources = [source for source in edit.sources if source.path not in skipped]
    listed = {source.path for source in sources}
    sources += [Source(path) for path in used if path not in listed]
    beyond = set([source for source in sources if source.path not in used][_MAX_UNUSED_FILES:])
    return [source for source in sources if source not in beyond], len(beyond)


def _chart(
    path: str, axis: Axis, area: Element, ranges: list[_Range], labels: Labels, width: float
) -> Element:
    inside = [span for span in ranges if span.end > axis.start and span.start < axis.end]
    marks = (node("a", href=s.link, title=s.title, style=axis.placed(s.start, s.end)) for s in inside)
    used = sum(span.end - span.start for span in inside if span.link)
    name, share = labels.name(path), f"{clock(used)} used of {clock(axis.end - axis.start)}"
    return node(
        "figure",
        node("figcaption", node("b", name, title=name), node("small", share)),
        node("div", drawing(f"Interest in {name}", area), marks, class_="curve"),
        axis.ticks(max(4, round(10 * width))),
        class_="panel",
        style=f"{labels.tint(path)};--share:{width:.3f}",
    )
