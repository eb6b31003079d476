"""A CMX 3600 edit decision list. It has one frame rate, so every timecode counts at the timeline's."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, count

from vsum_core.export.output import Output, one_line
from vsum_core.export.timecode import Clock, clock_for
from vsum_core.export.timeline import Item, Media, Timeline, timeline_of, with_gaps

_REEL_LENGTH = 8
_RESERVED_REELS = {"", "AX", "BL", "BLK", "BLACK", "BARS"}


def write(output: Output) -> None:
    output.write_text("".join(f"{line}\r\n" for line in _lines(timeline_of(output))))


def _lines(timeline: Timeline) -> Iterator[str]:
    # The song comes last, so that events are numbered as the clips are.
    events = [*with_gaps(timeline.clips), *([timeline.song] if timeline.song else [])]
    reels, locators, record = _reels(timeline.media), _locators(timeline), timeline.clock
    digits, counting = max(3, len(str(len(events)))), record
    yield f"TITLE: {timeline.name[:70]}"
    yield _frame_code_mode(counting)
    for number, event in enumerate(events, 1):
        yield ""
        head = f"{number:0{digits}}"
        if isinstance(event, range):
            yield _event(
                head, "BL", "V", _labels(counting, 0, len(event)), _labels(record, event.start, len(event))
            )
        else:
            if counting != (counting := clock_for(timeline.fps, event.media.timecode)):
                yield _frame_code_mode(counting)
            source = _labels(counting, _source_in(event, counting), event.frames)
            channels = _channels(event, timeline)
            yield _event(
                head, reels[event.media], channels, source, _labels(record, event.start, event.frames)
            )
            yield from _comments(event, timeline)
        yield from locators.get(number, ())


def _event(number: str, reel: str, channels: str, source: str, record: str) -> str:
    return f"{number}  {reel:8} {channels:5} C        {source} {record}"


def _frame_code_mode(clock: Clock) -> str:
    return "FCM: DROP FRAME" if clock.drop else "FCM: NON-DROP FRAME"


def _labels(clock: Clock, first: int, frames: int) -> str:
    return f"{clock.label(first)} {clock.label(first + frames)}"


def _source_in(item: Item, clock: Clock) -> int:
    return clock.frame(item.media.timecode, base=item.media.clock.base) + round(
        item.source_start * clock.rate
    )


def _channels(item: Item, timeline: Timeline) -> str:
    """An event reaches two sound channels. Where cameras and a song both play, each gets one."""
    if item is timeline.song:
        return (
            "A2" if any(clip.volume for clip in timeline.clips) else "AA" if item.media.channels > 1 else "A"
        )
    if not item.volume:
        return "V"
    return "AA/V" if item.media.channels > 1 and not timeline.song else "B"


def _comments(item: Item, timeline: Timeline) -> Iterator[str]:
    media, own = item.media, item.media.clock
    yield f"* FROM CLIP NAME: {media.name}"
    yield f"* FROM CLIP: {one_line(str(media.path))}"
    if own.rate != timeline.fps:
        yield f"* SOURCE IN AT {float(own.rate):.5g} FPS: {own.label(round(item.source_timecode * own.rate))}"


def _locators(timeline: Timeline) -> dict[int, list[str]]:
    """Markers as Avid writes them: at their record time, under the number of the event that holds them."""
    starts = [event.start for event in with_gaps(timeline.clips)]
    locators: dict[int, list[str]] = {}
    for marker in timeline.markers:
        line = f"* LOC: {timeline.clock.label(marker.frame)} {marker.colour:7} {marker.name}"
        locators.setdefault(bisect_right(starts, marker.frame), []).append(line)
    return locators


def _reels(media: list[Media]) -> dict[Media, str]:
    """A different name for each file, in eight capitals and digits, as near to the file's own as can be."""
    reels, taken, serial = {}, set(_RESERVED_REELS), count(1)
    for file in media:
        stem = re.sub("[^A-Z0-9_]", "", unicodedata.normalize("NFKD", file.path.stem).upper())
        numbered = ((stem or "REEL")[: _REEL_LENGTH - len(f"{n:03}")] + f"{n:03}" for n in serial)
        reels[file] = next(name for name in chain([stem[:_REEL_LENGTH]], numbered) if name not in taken)
        taken.add(reels[file])
    return reels
