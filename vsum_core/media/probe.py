"""Reading a video's properties. Its length comes from its packets, since headers lie."""

import math
import struct
from datetime import UTC, datetime
from fractions import Fraction
from itertools import islice
from typing import Literal

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from vsum_core.errors import VsumError
from vsum_core.limits import MAX_PICTURE_PIXELS, MAX_VIDEO_SECONDS
from vsum_core.media.audio import best_audio_stream
from vsum_core.media.container import open_media
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import stamped_packets

_HDR_TRANSFERS: dict[int, Literal["hlg", "pq"]] = {16: "pq", 18: "hlg"}
_UNSPECIFIED = 2
_HEAD_PACKETS = 20  # more than any encoder reorders
_FIRST_TRUSTED_YEAR = 1990  # a clock that was never set says 1904, 1970 or 1980


def probe(path: str, *, trust_headers: bool = True) -> VideoInfo:
    with open_media(path, trust_headers=trust_headers) as container:
        stream = _main_video_stream(path, container)
        codec = stream.codec_context
        if trust_headers and codec.color_trc == _UNSPECIFIED:  # colour and pixel shape are in the frames
            return probe(path, trust_headers=False)
        nominal = stream.guessed_rate or stream.average_rate or 25
        rate = Fraction(nominal.numerator, nominal.denominator)
        if (container.duration or 0) / av.time_base > MAX_VIDEO_SECONDS + _start_of(stream):
            raise _too_long(path)
        origin, last = _first_and_last_time(path, container, stream)
        duration = last - origin
        if duration > MAX_VIDEO_SECONDS:
            raise _too_long(path)
        turns, mirrored = _orientation(stream)
        size = (round(codec.width * (stream.sample_aspect_ratio or 1)), codec.height)
        width, height = size[::-1] if turns % 2 else size
        audio = best_audio_stream(container)
        return VideoInfo(
            path=path,
            stream=stream.index,
            track=container.streams.video.index(stream),
            codec=codec.name,
            container=container.format.name,
            width=width,
            height=height,
            rate=rate,
            duration=duration,
            origin=origin,
            quarter_turns=turns,
            mirrored=mirrored,
            hdr=_HDR_TRANSFERS.get(codec.color_trc),
            interlaced=int(codec.field_order) > 1,
            timecode=_timecode(container, stream),
            shot_at=_shooting_time(container, stream),
            audio_channels=audio.codec_context.channels if audio else 0,
            audio_rate=audio.codec_context.sample_rate if audio else 0,
            audio_offset=_start_of(audio) - origin if audio else 0.0,
            notice=_cut_short_notice(path, stream, duration),
        )


def _main_video_stream(path: str, container: InputContainer) -> VideoStream:
    """The track that players show: cover art is no video, and a small second track is a preview."""
    stills = av.stream.Disposition.attached_pic | av.stream.Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & stills]
    if not streams:
        raise VsumError(f"{path}: the file has no video")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise VsumError(f"{path}: its video codec is not one that FFmpeg decodes")
    stream = max(streams, key=lambda stream: stream.codec_context.width * stream.codec_context.height)
    if not 0 < stream.codec_context.width * stream.codec_context.height <= MAX_PICTURE_PIXELS:
        limit = f"{MAX_PICTURE_PIXELS / 1e6:.0f} megapixels"
        raise VsumError(f"{path}: the picture size is unreadable or above the limit of {limit}")
    return stream


def _first_and_last_time(path: str, container: InputContainer, stream: VideoStream) -> tuple[float, float]:
    shown = (time for time, packet in stamped_packets(container, stream) if not packet.is_discard)
    head = list(islice(shown, _HEAD_PACKETS))
    if not head:
        raise VsumError(f"{path}: the file holds no frames")
    claimed_end = _start_of(stream) + _claimed_duration(container, stream)
    for near_end in (claimed_end - 1, claimed_end - 30):
        if near_end > head[0] + 1 and (end := _end_after_seek(container, stream, near_end)):
            return min(head), end
    with open_media(path) as whole:
        return min(head), _end_of_packets(whole, whole.streams.video[container.streams.video.index(stream)])


def _end_after_seek(container: InputContainer, stream: VideoStream, time: float) -> float:
    try:
        container.seek(int(time / (stream.time_base or 1)), stream=stream)
    except av.FFmpegError:
        return 0.0
    return _end_of_packets(container, stream)


def _end_of_packets(container: InputContainer, stream: VideoStream) -> float:
    """Where the last frame ends that has all frames before it. Zero if no packet is left."""
    period = float(1 / (stream.guessed_rate or 25))
    end, whole_until = 0.0, math.inf
    for time, packet in stamped_packets(container, stream):
        # A file cut short ends in a broken packet, and frames shown after that one are of no use.
        whole_until = time if packet.is_corrupt else math.inf
        if not packet.is_discard and not packet.is_corrupt:
            end = max(end, time + (float((packet.duration or 0) * packet.time_base) or period))
    return min(end, whole_until)


def _claimed_duration(container: InputContainer, stream: VideoStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return max((container.duration or 0) / av.time_base - _start_of(stream), 0.0)


def _start_of(stream: av.stream.Stream) -> float:
    return float((stream.start_time or 0) * (stream.time_base or 0))


def _too_long(path: str) -> VsumError:
    return VsumError(f"{path}: longer than the limit of {MAX_VIDEO_SECONDS // 3600} hours for one file")


def _cut_short_notice(path: str, stream: VideoStream, duration: float) -> str | None:
    claimed = float((stream.duration or 0) * (stream.time_base or 0))
    # Matroska's length is the time of its end, wherever it starts.
    if claimed - duration > 0.5 and abs(claimed - _start_of(stream) - duration) > 0.5:
        return f"{path}: the file is cut short, and only {duration:.1f} s of its {claimed:.1f} s can be read"
    return None


def _orientation(stream: VideoStream) -> tuple[int, bool]:
    matrix = stream.codec_context.coded_side_data.get("display_matrix")
    if not matrix:
        return 0, False
    a, b, _, c, d = struct.unpack_from("=5i", matrix)
    mirrored = a * d - b * c < 0
    if mirrored:
        a, b = -a, -b
    return round(-math.atan2(b, a) / (math.pi / 2)) % 4, mirrored


def _timecode(container: InputContainer, stream: VideoStream) -> str | None:
    for metadata in (stream.metadata, container.metadata, *(other.metadata for other in container.streams)):
        if timecode := metadata.get("timecode") or metadata.get("TIMECODE"):
            return timecode
    return None


def _shooting_time(container: InputContainer, stream: VideoStream) -> float | None:
    tags = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}
    # An iPhone's creation_time is when the file was exported. MXF has only a modification date.
    for name in ("com.apple.quicktime.creationdate", "creation_time", "modification_date"):
        try:
            moment = datetime.fromisoformat(tags.get(name, ""))
        except ValueError:
            continue
        if moment.year >= _FIRST_TRUSTED_YEAR:
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
