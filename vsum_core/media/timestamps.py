"""A time for every video packet, and seeking by it."""

from collections.abc import Iterator
from itertools import chain

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from vsum_core.media.container import open_media, packets
from vsum_core.media.info import VideoInfo

# Half a millisecond: Matroska rounds its timestamps that far, and no frame is that short.
TOLERANCE = 0.00051

TimedPacket = tuple[float, av.Packet]


def stamped_packets(container: InputContainer, stream: VideoStream) -> Iterator[TimedPacket]:
    """Packets in decoding order, each with the container's time of its frame."""
    tick = stream.time_base
    assert tick
    period = round(1 / ((stream.guessed_rate or 25) * tick))
    upcoming = 0
    for packet in packets(container, stream):
        if packet.pts is None:
            packet.pts = upcoming if packet.dts is None else packet.dts
        upcoming = packet.pts + (packet.duration or period)
        yield packet.pts * tick.numerator / tick.denominator, packet


def packets_from(info: VideoInfo, start: float) -> Iterator[TimedPacket]:
    """Packets with their source times, from a keyframe that is shown at `start` or before it."""
    # MPEG streams have no index, and other files index by decoding time, so a seek can land late.
    for lead in (0, 1, 4, 16, start + 1):
        with open_media(info.path, device=info.device) as container:
            stream = container.streams[info.stream]
            assert isinstance(stream, VideoStream) and stream.time_base
            from_the_top = start - lead <= 0
            if not from_the_top:
                try:
                    container.seek(
                        int((info.origin + start - lead + TOLERANCE) / stream.time_base), stream=stream
                    )
                except av.FFmpegError:
                    continue
            timed = ((time - info.origin, packet) for time, packet in stamped_packets(container, stream))
            if from_the_top:
                yield from timed
                return
            first = next((item for item in timed if item[1].is_keyframe or item[0] > start + 1), None)
            if first and first[1].is_keyframe and first[0] <= start + TOLERANCE:
                yield from chain([first], timed)
                return
