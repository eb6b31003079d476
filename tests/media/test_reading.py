import socket
import struct
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from av.codec.hwaccel import hwdevices_available

from tests.synthetic import beep, numbered, read_number, scene, write_song, write_video
from vsum_core import VsumError
from vsum_core.media.audio import read_audio
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.hardware import quickest_device
from vsum_core.media.probe import probe

DRAW = numbered(scene(0), 30)
KINDS = {
    "plain.mp4": {},
    "late-start.mkv": {"start": 100},
    "stream.ts": {"start": 1.4},
    "no-times.avi": {"sound_codec": "pcm_s16le"},
    "no-index.webm": {"codec": "libvpx", "sound_codec": "libopus", "container_options": {"live": "1"}},
    "one-keyframe.mp4": {"gop": 1000},
    "open-groups.mp4": {"options": {"x264-params": "open-gop=1"}},
    "prores.mov": {"codec": "prores", "pix_fmt": "yuv422p10le", "sound_codec": "pcm_s24le"},
    "sound-starts-late.mkv": {"sound_start": 0.7},
    "sound-starts-early.mkv": {"sound_start": -0.6, "start": 1},
    '-it\'s "100%d" <été> 映像: x.mp4': {},
}


def number_at(info, time):
    _, frame = next(frames_between(info, time, time))
    return read_number(Scaler(info, info.width, info.height)(frame))


@pytest.mark.parametrize("name", KINDS)
def test_picture_and_sound_are_found_at_their_times(name, tmp_path):
    sound = beep(4, 2.5 - KINDS[name].get("sound_start", 0))
    info = probe(write_video(tmp_path / name, DRAW, 4, sound=sound, **KINDS[name]))
    assert info.duration == pytest.approx(4, abs=0.002)
    frames = (0, 1, 29, 30, 31, 77, 89, 119)
    assert [number_at(info, frame / 30 + 0.001) for frame in frames] == list(frames)
    # AVI stores no time for a picture, so its sound can be off by the frames that are reordered.
    for start in (0.0, 2.2):
        samples = read_audio(info.path, rate=8000, channels=1, start=start, end=4, origin=info.origin)[0]
        assert start + np.argmax(abs(samples) > 0.3) / 8000 == pytest.approx(
            2.5, abs=0.07 if "avi" in name else 0.004
        )


def test_at_a_variable_rate_a_frame_shows_until_the_next(tmp_path):
    times = [Fraction(frame, 30) for frame in range(120) if frame < 30 or frame >= 90 or frame % 6 == 0]
    info = probe(write_video(tmp_path / "a.mp4", DRAW, 4, times=times))
    assert [number_at(info, time) for time in (0.5, 1.1, 2.39, 3.5)] == [15, 30, 66, 105]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_turned_and_mirrored_video_stands_as_ffmpeg_defines_it(turns, mirrored, tmp_path):
    # The display matrix turns anticlockwise first, and then flips.
    def stored(time):
        return np.ascontiguousarray(np.rot90(DRAW(time)[:, :: -1 if mirrored else 1], -turns))

    path = write_video(
        tmp_path / "a.mp4", stored, 1, configure=lambda s: s.set_display_rotation(90 * turns, hflip=mirrored)
    )
    info = probe(path)
    assert (info.width, info.height) == (320, 180)
    assert number_at(info, 11 / 30) == 11


def test_the_largest_of_several_tracks_is_the_video(tmp_path):
    small, large = (write_video(tmp_path / f"{w}.mp4", scene(0, size=(w, 90)), 1) for w in (160, 320))
    with av.open(tmp_path / "both.mp4", "w") as both, av.open(small) as first, av.open(large) as second:
        streams = [both.add_stream_from_template(source.streams[0]) for source in (first, second)]
        for source, stream in zip((first, second), streams, strict=True):
            for packet in (packet for packet in source.demux() if packet.size):
                packet.stream = stream
                both.mux(packet)
    assert probe(str(tmp_path / "both.mp4")).width == 320


def test_a_file_cut_short_ends_at_its_last_whole_frame(tmp_path):
    path = Path(write_video(tmp_path / "a.mp4", DRAW, 8, container_options={"movflags": "faststart"}))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    info = probe(str(path))
    assert 3 < info.duration < 6 and "cut short" in info.notice and str(path) in info.notice
    assert number_at(info, info.duration - 0.01) == round(info.duration * 30) - 1


def unclosed(path):
    path.write_bytes(Path(write_video(path, DRAW, 2)).read_bytes()[:4000])


def too_long(path):
    write_video(path, DRAW, 0, rate=1, times=[0, 100_000, 200_000], options={"bf": "0"})


def too_large(path):
    data = bytearray(
        Path(write_video(path.with_suffix(".avi"), DRAW, 1, codec="rawvideo", pix_fmt="bgr24")).read_bytes()
    )
    struct.pack_into("<ii", data, data.index(b"strf") + 12, 30000, 30000)
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (Path.touch, "empty"),
        (Path.mkdir, "not a file"),
        (lambda path: path.write_text("notes " * 99), "not a video"),
        (lambda path: write_song(path, 2), "no video"),
        (unclosed, "never closed"),
        (too_long, "limit of 48 hours"),
        (too_large, "above the limit"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(make, cause, tmp_path):
    make(tmp_path / "bad.mp4")
    with pytest.raises(VsumError, match=rf"bad\.mp4: .*{cause}"):
        probe(str(tmp_path / "bad.mp4"))


@pytest.mark.parametrize("suffix", [".mp4", ".m3u8", ".ffconcat"])
def test_a_playlist_opens_no_connection_and_no_other_file(suffix, tmp_path):
    write_video(tmp_path / "other.ts", DRAW, 1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in (f"http://127.0.0.1:{server.getsockname()[1]}/a.ts", "other.ts"):
            playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n"
            for text in (playlist, f"ffconcat version 1.0\nfile '{target}'\n"):
                (tmp_path / f"list{suffix}").write_text(text)
                with pytest.raises(VsumError, match="not a video"):
                    probe(str(tmp_path / f"list{suffix}"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_device_that_is_not_there_leaves_the_processor_to_decode(tmp_path):
    info = probe(write_video(tmp_path / "a.mp4", DRAW, 2))
    assert str(quickest_device(info)["device"]) in ("", *hwdevices_available())
    for device in ("no such device", *hwdevices_available()):
        assert number_at(replace(info, device=device), 1.5) == 45
