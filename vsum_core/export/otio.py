"""OpenTimelineIO. Source times are at each file's own rate, and lengths at the timeline's."""

from fractions import Fraction

from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from vsum_core.export.output import Output
from vsum_core.export.timeline import Item, timeline_of, with_gaps


def write(output: Output) -> None:
    timeline = timeline_of(output)
    fps, heard = timeline.fps, [clip for clip in timeline.clips if clip.volume]
    document = schema.Timeline(timeline.name, global_start_time=_time(0, fps))
    document.tracks.append(_track("Picture", schema.TrackKind.Video, timeline.clips, fps))
    if heard:
        document.tracks.append(_track("Camera sound", schema.TrackKind.Audio, heard, fps))
    if timeline.song:
        document.tracks.append(_track("Music", schema.TrackKind.Audio, [timeline.song], fps))
    for marker in timeline.markers:
        moment = TimeRange(_time(marker.frame, fps), _time(0, fps))
        document.tracks.markers.append(schema.Marker(marker.name, moment, marker.colour))
    output.write_text(document.to_json_string(indent=1) + "\n")


def _track(name: str, kind: str, items: list[Item], fps: Fraction) -> schema.Track:
    track = schema.Track(name, kind=kind)
    for item in with_gaps(items):
        if isinstance(item, range):
            track.append(schema.Gap(duration=_time(len(item), fps)))
        else:
            notes = {"volume": item.volume} if kind == schema.TrackKind.Audio else {"why": item.note}
            track.append(_clip(item, fps, notes))
    return track


def _clip(item: Item, fps: Fraction, notes: object) -> schema.Clip:
    media, rate = item.media, item.media.clock.rate
    available = TimeRange(_time(media.first_frame, rate), _time(media.frames, rate))
    used = TimeRange(_time(item.source_timecode * rate, rate), _time(item.frames, fps))
    reference = schema.ExternalReference(media.path.as_uri(), available)
    return schema.Clip(media.name, reference, used, {"vsum": notes})


def _time(frames: int | Fraction, rate: Fraction) -> RationalTime:
    return RationalTime(float(frames), float(rate))
