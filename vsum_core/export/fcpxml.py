"""FCPXML for Final Cut Pro. The clips form the storyline, and the song hangs from the first of them."""

import math
from fractions import Fraction
from itertools import pairwise
from xml.etree.ElementTree import Element

from vsum_core.export.markup import Child, node, xml_document
from vsum_core.export.output import Output, Size
from vsum_core.export.timeline import Item, Media, Timeline, timeline_of, with_gaps

# The last version with a file's address on the asset itself, which is where most other readers look.
_VERSION = "1.8"
_CONFORMABLE_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")
_SILENT_DB = -96
_RAMP_STEP_SECONDS = 0.1

# The id of each file, and of each format, which is a rate and a size.
Ids = dict[object, str]


def write(output: Output) -> None:
    timeline = timeline_of(output)
    media = timeline.media
    formats = list(
        dict.fromkeys([(timeline.fps, timeline.size), *((m.clock.rate, m.size) for m in media if m.size)])
    )
    ids: Ids = {resource: f"r{number}" for number, resource in enumerate([*formats, *media], 1)}
    resources = node(
        "resources", (_format(*form, ids) for form in formats), (_asset(file, ids) for file in media)
    )
    event = node("event", node("project", _sequence(timeline, ids), name=timeline.name), name=timeline.name)
    output.write_text(xml_document(node("fcpxml", resources, node("library", event), version=_VERSION)))


def _format(rate: Fraction, size: Size, ids: Ids) -> Element:
    period = f"{rate.denominator}/{rate.numerator}s"
    return node("format", id=ids[rate, size], frameDuration=period, width=size[0], height=size[1])


def _asset(media: Media, ids: Ids) -> Element:
    rate = media.clock.rate
    picture = {"hasVideo": 1, "format": ids[rate, media.size]} if media.size else {}
    sound = {
        "hasAudio": 1,
        "audioSources": 1,
        "audioChannels": media.channels,
        "audioRate": media.sample_rate,
    }
    return node(
        "asset",
        id=ids[media],
        name=media.name,
        src=media.path.as_uri(),
        start=_time(media.first_frame / rate),
        duration=_time(media.frames / rate),
        **picture,
        **(sound if media.channels else {}),
    )


def _sequence(timeline: Timeline, ids: Ids) -> Element:
    clips = [
        _gap(item, timeline.fps) if isinstance(item, range) else _clip(item, timeline, ids)
        for item in with_gaps(timeline.clips)
    ]
    if timeline.song:
        # A connected clip is placed on the clock of the one that it hangs from.
        clips[0].append(_song(timeline.song, clips[0].attrib["start"], timeline, ids))
    return node(
        "sequence",
        node("spine", clips),
        format=ids[timeline.fps, timeline.size],
        duration=_time(timeline.frames / timeline.fps),
        tcStart="0s",
        tcFormat=timeline.clock.mode,
        audioLayout="stereo",
        audioRate="48k",
    )


def _clip(clip: Item, timeline: Timeline, ids: Ids) -> Element:
    media, rate = clip.media, clip.media.clock.rate
    # Unless told not to, Final Cut changes the speed of footage whose rate is near the timeline's.
    named_rate = f"{float(rate):.4g}"
    conform = node(
        "conform-rate", scaleEnabled=0, srcFrameRate=named_rate if named_rate in _CONFORMABLE_RATES else None
    )
    return _asset_clip(
        clip,
        timeline.fps,
        [
            node("note", clip.note) if clip.note else None,
            conform if rate != timeline.fps else None,
            _volume(clip),
        ],
        ref=ids[media],
        offset=_time(clip.start / timeline.fps),
        format=ids[rate, media.size],
        tcFormat=media.clock.mode,
        srcEnable="video" if media.channels and not clip.volume else None,
        audioRole="dialogue" if clip.volume else None,
    )


def _gap(frames: range, fps: Fraction) -> Element:
    return node(
        "gap", name="Gap", offset=_time(frames.start / fps), start="0s", duration=_time(len(frames) / fps)
    )


def _song(song: Item, offset: str, timeline: Timeline, ids: Ids) -> Element:
    period = 1 / timeline.fps
    markers = [
        node(
            "marker",
            start=_time(song.source_timecode + m.frame * period),
            duration=_time(period),
            value=m.name,
        )
        for m in timeline.markers
    ]
    return _asset_clip(
        song,
        timeline.fps,
        [_volume(song), markers],
        ref=ids[song.media],
        lane=-1,
        offset=offset,
        audioRole="music",
    )


def _asset_clip(item: Item, fps: Fraction, children: Child, **attributes: object) -> Element:
    start, duration = _time(item.source_timecode), _time(item.frames / fps)
    return node("asset-clip", children, name=item.media.name, **attributes, start=start, duration=duration)


def _volume(item: Item) -> Element | None:
    """Keyframes are in decibels, so a ramp that is straight in gain takes several."""
    if all(gain == 1 for _, gain in item.volume):
        return None
    gains = dict(item.volume)
    for (start, low), (end, high) in pairwise(item.volume):
        steps = round((end - start) / _RAMP_STEP_SECONDS) if low != high else 0
        gains |= {start + (end - start) * k / steps: low + (high - low) * k / steps for k in range(1, steps)}
    on_samples = {Fraction(round(time * 48000), 48000): gain for time, gain in sorted(gains.items())}
    keys = (
        node("keyframe", time=_time(item.source_timecode + time), value=f"{_decibels(gain):.4g}dB")
        for time, gain in on_samples.items()
    )
    return node("adjust-volume", node("param", node("keyframeAnimation", keys), name="amount"))


def _decibels(gain: float) -> float:
    return max(20 * math.log10(gain), _SILENT_DB) if gain > 0 else _SILENT_DB


def _time(seconds: Fraction) -> str:
    return f"{seconds}s"
