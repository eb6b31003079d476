"""The coarse pass: every packet's size, some keyframes, and the frame decoded next to each for motion."""

from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.sampler import Sampler
from vsum_core.media.frames import decode_alone, prepare_decoder
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import TOLERANCE, packets_from

_MIN_SPACING_SECONDS = 0.9
_MAX_REORDERED_PACKETS = 18
# In long, large videos every other keyframe is decoded only if its neighbours differ by this much.
_WORTH_A_SAMPLE_BETWEEN = 0.7
_SIZE_TOLERANCE = 1.25
_MAX_SKIPPED_SECONDS = 2.3
_LONG_SECONDS = 20

_PacketRow = tuple[float, int, bool]


@dataclass
class _Head:
    """The packets that open a group of pictures: its keyframe and the frame decoded next."""

    time: float
    decoder: VideoCodecContext
    packets: list[av.Packet]
    seconds_to_next_frame: float = 0.0


def scan_keyframes(info: VideoInfo, start: float, end: float) -> Arrays:
    """The packet table of the frames from `start` to before `end`, and samples of their keyframes."""
    table: list[_PacketRow] = []
    sampler = Sampler(info)
    may_skip = info.is_large and info.duration > _LONG_SECONDS
    last, last_thumbnail, passed_over = None, None, None
    for head in _heads(info, start, end, table):
        elapsed = head.time - last.time if last else np.inf
        if may_skip and not passed_over and 2 * elapsed < _MAX_SKIPPED_SECONDS:
            passed_over = head
            continue
        thumbnail = _measure(head, sampler)
        if last and passed_over:
            is_steady = _is_between(last, passed_over, head) and not _differ(last_thumbnail, thumbnail)
            if elapsed > _MAX_SKIPPED_SECONDS or not is_steady:
                _measure(passed_over, sampler)
        last, last_thumbnail, passed_over = head, thumbnail, None
    if passed_over:
        _measure(passed_over, sampler)
    times, sizes, keys = np.array(sorted(table), np.float64).reshape(-1, 3).T
    return {
        "frame_times": times,
        "packet_sizes": sizes.astype(np.int32),
        "is_keyframe": keys > 0,
    } | sampler.arrays()


def _heads(info: VideoInfo, start: float, end: float, table: list[_PacketRow]) -> Iterator[_Head]:
    """Heads about a second apart or more. On the way, every frame is entered in `table`."""
    decoder, head, due, past_the_end = None, None, -np.inf, 0
    for time, packet in packets_from(info, start):
        decoder = decoder or prepare_decoder(packet, rough=True)
        # Frames shown before their keyframe lean on the group before, and cannot be decoded from here.
        if head and time > head.time:
            head.packets.append(packet)
            if time - head.time > 0.6 / info.rate:  # less is the keyframe's second field
                head.seconds_to_next_frame = time - head.time
                yield head
                head = None
        if time >= end - TOLERANCE:
            past_the_end += 1
            if past_the_end > _MAX_REORDERED_PACKETS:
                break
        elif time >= start - TOLERANCE and not packet.is_discard:
            table.append((time, packet.size, packet.is_keyframe))
            if packet.is_keyframe and time >= due and not head:
                head, due = _Head(time, decoder, [packet]), time + _MIN_SPACING_SECONDS
    if head:
        yield head


def _measure(head: _Head, sampler: Sampler) -> np.ndarray | None:
    frames = decode_alone(head.decoder, head.packets)
    if not frames:
        return None
    return sampler.add(head.time, frames[0], frames[-1] if frames[1:] else None, head.seconds_to_next_frame)


def _differ(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    if first is None or second is None:
        return True
    return bool(np.abs(first.astype(np.float32) - second).mean() > _WORTH_A_SAMPLE_BETWEEN * first.std())


def _is_between(before: _Head, middle: _Head, after: _Head) -> bool:
    """Blur, darkness and sudden movement all show in a keyframe's size, without decoding it."""
    smaller, larger = sorted(head.packets[0].size for head in (before, after))
    return smaller / _SIZE_TOLERANCE < middle.packets[0].size < larger * _SIZE_TOLERANCE
