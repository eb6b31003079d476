import math
from fractions import Fraction

import av
import numpy as np
import pytest

from tests.export.edits import NTSC, NTSC_FILM, edit_of, rendered
from tests.synthetic import numbered, read_number, scene, write_video
from vsum_core.edit import Clip, Edit
from vsum_core.errors import VsumError

COLOURS = np.array([[200, 40, 40], [40, 180, 60], [50, 60, 200], [128, 128, 128]], np.uint8)


def stripes(size, colours=COLOURS):
    return lambda time: np.repeat(colours, size[0] // 4, axis=0)[None].repeat(size[1], axis=0)


def stripe_colours(picture):
    height, width = picture.shape[:2]
    return picture[height // 2, width // 8 :: width // 4].astype(int)


def lit_box(picture):
    """The width and height of what is not black bars."""
    lit = picture.max(axis=2) > 25
    return int((lit.mean(axis=0) > 0.1).sum()), int((lit.mean(axis=1) > 0.1).sum())


def write_frames(path, frames, *, options=None, **encoder):
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", 25, {"crf": "5", "preset": "veryfast", **(options or {})})
        shape = {"width": frames[0].width, "height": frames[0].height, "pix_fmt": frames[0].format.name}
        for name, value in (shape | encoder).items():
            setattr(video.codec_context, name, value)
        for index, frame in enumerate(frames):
            frame.pts = index
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
    return path


@pytest.mark.parametrize("fps", [NTSC_FILM, 25, NTSC, 60])
def test_each_frame_is_the_one_that_is_showing_at_its_time(counting_video, tmp_path, fps):
    # Forwards within a group of pictures, backwards, straight on, and to a file's very end.
    cuts = [(25, 1, 7), (25, Fraction(8, 5), 9), (25, Fraction(1, 5), 1), (NTSC_FILM, 37 / NTSC_FILM, 30)]
    cuts += [
        (60, Fraction(123, 100), 11),
        (60, Fraction(123, 100) + Fraction(11) / fps, 5),
        (25, 4 - Fraction(6) / fps, 6),
    ]
    edit = edit_of(fps, *((counting_video(rate), start, frames) for rate, start, frames in cuts))
    half_a_millisecond = Fraction(1, 2000)
    expected = [
        math.floor((start + k / edit.fps + half_a_millisecond) * rate)
        for rate, start, frames in cuts
        for k in range(frames)
    ]
    assert [read_number(picture) for picture in rendered(edit, tmp_path)] == expected
    with av.open(tmp_path / "film.mp4") as film:
        assert [frame.pts * frame.time_base * fps for frame in film.decode(video=0)] == list(
            range(edit.frames)
        )


def test_gaps_that_the_editor_left_are_black(counting_video, tmp_path):
    video = counting_video(25)
    pictures = rendered(Edit(Fraction(25), (Clip(video, 1, 2, 2), Clip(video, 1.2, 7, 1))), tmp_path)
    assert [read_number(p) if p.mean() > 3 else None for p in pictures] == [
        None,
        None,
        25,
        26,
        None,
        None,
        None,
        30,
    ]


def test_a_variable_rate_and_a_late_start_follow_the_timestamps(tmp_path):
    kept = [0, 1, 2, 6, 7, 15, 16, 17, 18, 19]
    times = [Fraction(index, 25) for index in kept]
    path = write_video(tmp_path / "in.mkv", numbered(scene(0), 25), 0, rate=25, times=times, start=100)
    shown = [read_number(picture) for picture in rendered(edit_of(25, (path, 0.16, 14)), tmp_path)]
    assert shown == [2, 2, 6, 7, 7, 7, 7, 7, 7, 7, 7, 15, 16, 17]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_turned_or_mirrored_file_stands_upright(tmp_path, turns, mirrored):
    upright = numbered(scene(0), 25)

    def stored(time):
        picture = np.rot90(upright(time)[:, ::-1] if mirrored else upright(time), -turns)
        return np.ascontiguousarray(picture)

    def configure(video):
        video.set_display_rotation(90 * turns, hflip=mirrored)

    path = write_video(tmp_path / "in.mp4", stored, 0.4, rate=25, configure=configure)
    [picture] = rendered(edit_of(25, (path, 0.2, 1)), tmp_path)
    assert read_number(picture) == 5
    assert np.abs(picture - upright(0.2).astype(int)).mean() < 10


def test_other_shapes_are_fitted_into_the_most_shown_size(tmp_path):
    def wide_pixels(video):
        video.codec_context.sample_aspect_ratio = Fraction(4, 3)

    main = write_video(tmp_path / "main.mp4", stripes((320, 180)), 0.2, rate=25)
    larger = write_video(tmp_path / "larger.mp4", stripes((640, 360)), 0.2, rate=25)
    portrait = write_video(tmp_path / "portrait.mp4", stripes((120, 240)), 0.2, rate=25)
    squeezed = write_video(
        tmp_path / "squeezed.mp4", stripes((240, 180)), 0.2, rate=25, configure=wide_pixels
    )
    pictures = rendered(
        edit_of(25, (portrait, 0, 4), (larger, 0, 1), (squeezed, 0, 1), (main, 0, 3)), tmp_path
    )
    assert {picture.shape for picture in pictures} == {(180, 320, 3)}
    assert [lit_box(picture) for picture in pictures] == [(90, 180)] * 4 + [(320, 180)] * 5


def test_an_odd_size_becomes_even(tmp_path):
    path = write_video(tmp_path / "in.mkv", scene(0, size=(321, 181)), 0.2, codec="ffv1", pix_fmt="yuv444p")
    assert rendered(edit_of(30, (path, 0, 2)), tmp_path)[0].shape == (182, 322, 3)


def test_a_size_that_changes_midway_keeps_its_shape(tmp_path):
    sizes = [(320, 180), (240, 180), (160, 90)]
    parts = [
        write_video(tmp_path / f"{n}.ts", stripes(size), 1, rate=25, start=1 + n)
        for n, size in enumerate(sizes)
    ]
    with (tmp_path / "in.ts").open("wb") as joined:
        for part in parts:
            joined.write((tmp_path / part).read_bytes())
    pictures = rendered(edit_of(25, (tmp_path / "in.ts", 0, 70)), tmp_path)
    assert [lit_box(pictures[index]) for index in (10, 35, 60)] == [(320, 180), (240, 180), (320, 180)]


@pytest.mark.parametrize(("fps", "fields"), [(25, [8, 10, 12, 14]), (50, [8, 9, 10, 11])])
def test_interlaced_footage_shows_one_field_at_a_time(tmp_path, fps, fields):
    def field(number):
        picture = np.zeros((96, 320, 3), np.uint8)
        picture[:, 10 * number : 10 * number + 10] = 255
        return picture

    def woven(time):
        picture = field(round(time * 50))
        picture[::2] = field(round(time * 50) + 1)[::2]
        return picture

    options = {"x264-params": "bff=1", "flags": "+ildct+ilme", "crf": "5"}
    frames = write_video(tmp_path / "in.ts", woven, 0.6, rate=25, options=options)
    for picture, number in zip(rendered(edit_of(fps, (frames, 0.16, 4)), tmp_path), fields, strict=True):
        assert picture[8:-8, 10 * number + 5].min() > 200
        assert picture[8:-8, 10 * number + 15].max() < 60


@pytest.mark.parametrize(
    ("size", "matrix", "tag", "full_range"),
    [
        ((320, 180), "itu601", 6, False),
        ((320, 180), "itu709", 1, False),
        ((320, 180), "itu709", 1, True),
        ((320, 180), "itu601", 2, False),
        ((1280, 720), "itu709", 2, False),
    ],
)
def test_colours_survive_any_matrix_and_range(tmp_path, size, matrix, tag, full_range):
    frame = av.VideoFrame.from_ndarray(stripes(size)(0), format="rgb24")
    frame = frame.reformat(format="yuv420p", dst_colorspace=matrix, dst_color_range=1 + full_range)
    path = write_frames(tmp_path / "in.mp4", [frame], colorspace=tag, color_range=1 + full_range)
    [picture] = rendered(edit_of(25, (path, 0, 1)), tmp_path)
    assert np.abs(stripe_colours(picture) - COLOURS).max() <= 5


def hlg_signal(nits):
    scene_light = nits / 1000 / (nits / 1000 @ [0.2627, 0.678, 0.0593])[:, None] ** (1 / 6)
    bright = 0.17883277 * np.log((12 * scene_light - 0.28466892).clip(1e-9)) + 0.55991073
    return np.where(scene_light <= 1 / 12, np.sqrt(3 * scene_light), bright)


def pq_signal(nits):
    power = (nits / 10_000) ** (2610 / 16384)
    return ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)


@pytest.mark.parametrize(("transfer", "signal"), [(18, hlg_signal), (16, pq_signal)])
def test_hdr_keeps_its_colour_and_its_highlights(tmp_path, transfer, signal):
    def as_rendered(nits):
        pixels = (stripes((320, 180), signal(nits))(0) * 65535).astype(np.uint16)
        frame = av.VideoFrame.from_ndarray(pixels, format="rgb48le")
        frame = frame.reformat(format="yuv420p10le", dst_colorspace="bt2020", dst_color_range="MPEG")
        path = write_frames(tmp_path / "in.mp4", [frame], colorspace=9, color_primaries=9, color_trc=transfer)
        return stripe_colours(rendered(edit_of(25, (path, 0, 1)), tmp_path)[0])

    to_rec2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    # One step of 10-bit PQ moves the weakest channel of a strong colour by about ten.
    assert np.abs(as_rendered(130 * (COLOURS / 255) ** 2.4 @ to_rec2020.T) - COLOURS).max() <= 20
    grey, paper, cloud, peak = as_rendered(np.array([[26.0], [203], [450], [1000]]).repeat(3, axis=1))[:, 1]
    assert 115 < grey < 140 and 220 < paper < cloud - 8 and cloud < peak and peak > 250


def test_damage_costs_no_frames_of_the_film(tmp_path):
    path = tmp_path / "in.mp4"
    write_video(path, numbered(scene(0), 25), 4, rate=25, gop=25)
    with av.open(path) as container:
        lost = [(p.pos, p.size) for p in container.demux() if p.size and 1 <= p.pts * p.time_base < 2]
    with path.open("r+b") as file:
        for position, size in lost:
            file.seek(position)
            file.write(b"\xff" * size)
    shown = [read_number(p) for p in rendered(edit_of(25, (path, 1.2, 5), (path, 0.8, 40)), tmp_path)]
    assert len(shown) == 45 and set(shown[:5]) <= {24, 50}
    assert shown[5:] == [20, 21, 22, 23] + [24] * 26 + list(range(50, 60))


def test_a_clip_past_the_end_of_its_file_is_refused(counting_video, tmp_path):
    with pytest.raises(VsumError, match=r"\.mov: the edit uses it up to 7.00 s, but it ends at 4.00 s"):
        rendered(edit_of(25, (counting_video(25), 3, 100)), tmp_path)


def test_phone_files_render_together(real_data, tmp_path):
    files = sorted((real_data / "formats").iterdir())
    small = write_video(tmp_path / "small.mp4", scene(0), 1)
    pictures = rendered(edit_of(30, *((path, 0, 2) for path in files), (small, 0, 30)), tmp_path)
    assert len(pictures) == 2 * len(files) + 30
    width, height = lit_box(pictures[2 * files.index(real_data / "formats/dolbyVision-hdr.MOV")])
    assert (width, height) == (102, 180)
