"""Making any camera's frame into an upright Rec. 709 picture of one size."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.filter import Graph

from vsum_core.export.output import Size
from vsum_core.export.tonemap import cube_for
from vsum_core.media.container import open_media
from vsum_core.media.info import VideoInfo

Filter = tuple[str, dict[str, object]]

# As numbered in ITU-T H.273.
_BT709, _UNSPECIFIED, _BT601, _BT2020 = 1, 2, 6, 9
_KEPT_GRAPHS = 4
_TURNS: dict[int, list[Filter]] = {
    0: [],
    1: [("transpose", {"dir": "cclock"})],
    2: [("hflip", {}), ("vflip", {})],
    3: [("transpose", {"dir": "clock"})],
}


class Fitter:
    """Fits frames inside a size, with black bars where the shapes differ. For one thread."""

    def __init__(self, size: Size) -> None:
        self._size = size
        self._graphs: dict[object, Graph] = {}

    def __call__(self, frame: av.VideoFrame, info: VideoInfo) -> av.VideoFrame:
        _fill_in_matrix(frame, info)
        form = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range)
        key = (
            form,
            frame.color_primaries,
            info.width,
            info.height,
            info.quarter_turns,
            info.mirrored,
            info.hdr,
        )
        graph = self._graphs.pop(key, None) or self._graph_for(frame, info)
        self._graphs = dict([*self._graphs.items(), (key, graph)][-_KEPT_GRAPHS:])
        graph.vpush(frame)
        return graph.vpull()

    def _graph_for(self, frame: av.VideoFrame, info: VideoInfo) -> Graph:
        width, height = _inside(
            _stored_shape(frame, info), self._size[::-1] if info.quarter_turns % 2 else self._size
        )
        resize = {"w": width, "h": height, "flags": "bicubic"}
        to_video = {"out_color_matrix": "bt709", "out_range": "tv"}
        place: list[Filter] = [
            ("format", {"pix_fmts": "yuv420p"}),
            *([("hflip", {})] if info.mirrored else []),
            *_TURNS[info.quarter_turns],
            ("pad", {"w": self._size[0], "h": self._size[1], "x": "(ow-iw)/2", "y": "(oh-ih)/2"}),
            ("setsar", {"sar": 1}),
        ]
        if not info.hdr and frame.color_primaries != _BT2020:
            return filter_graph(frame, [("scale", resize | to_video), *place])
        with TemporaryDirectory() as folder:  # FFmpeg takes a colour table only from a file
            cube = Path(folder, "to_rec709.cube")
            cube.write_text(cube_for(info.hdr))
            to_rgb: list[Filter] = [("scale", resize), ("format", {"pix_fmts": "gbrp16le"})]
            return filter_graph(frame, [*to_rgb, ("lut3d", {"file": cube}), ("scale", {**to_video}), *place])


def filter_graph(like: av.VideoFrame, filters: Iterable[Filter], time_base: Fraction = Fraction(1)) -> Graph:
    source: dict[str, object] = {
        "video_size": f"{like.width}x{like.height}",
        "pix_fmt": like.format.name,
        "colorspace": like.colorspace,
        "range": like.color_range,
        "time_base": time_base,
        "pixel_aspect": 1,
    }
    graph = Graph()
    chain: list[Filter] = [("buffer", source), *filters, ("buffersink", {})]
    nodes = [
        graph.add(name, **{key: str(value) for key, value in options.items()}) for name, options in chain
    ]
    graph.link_nodes(*nodes).configure()
    return graph


def _fill_in_matrix(frame: av.VideoFrame, info: VideoInfo) -> None:
    """Guess as players do where a file does not say. FFmpeg would take even HD for Rec. 601."""
    if frame.colorspace == _UNSPECIFIED and not frame.format.is_rgb:
        is_hd = min(frame.width, frame.height) > 576 or max(frame.width, frame.height) >= 1280
        is_jpeg = info.codec == "mjpeg"
        frame.colorspace = _BT2020 if info.hdr else _BT709 if is_hd and not is_jpeg else _BT601


def _stored_shape(frame: av.VideoFrame, info: VideoInfo) -> Size:
    """The frame's size in square pixels, before it is turned. A file's size can change midway."""
    declared = (info.height, info.width) if info.quarter_turns % 2 else (info.width, info.height)
    if (frame.width, frame.height) == declared:
        return declared
    with open_media(info.path, trust_headers=False) as container:
        pixel_shape = getattr(container.streams[info.stream], "sample_aspect_ratio", None) or 1
    return (frame.width, frame.height) if pixel_shape == 1 else declared


def _inside(shape: Size, size: Size) -> Size:
    scale = min(size[0] / shape[0], size[1] / shape[1])
    # Stretching by a hair looks better than a bar that is one line thick.
    width, height = (
        room if side * scale > 0.99 * room else max(2, 2 * round(side * scale / 2))
        for side, room in zip(shape, size, strict=True)
    )
    return width, height
