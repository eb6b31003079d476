"""Final Cut Pro 7 XML, in the dialect that Premiere Pro writes and DaVinci Resolve also reads."""

from fractions import Fraction
from xml.etree.ElementTree import Element

from vsum_core.errors import VsumError
from vsum_core.export.markup import Child, leaves, node, xml_document
from vsum_core.export.output import Output, Size
from vsum_core.export.timecode import Clock, standard_rate
from vsum_core.export.timeline import Item, Media, Timeline, timeline_of

# A track's kind, and its number among the tracks of that kind.
Place = tuple[str, int]


def write(output: Output) -> None:
    if standard_rate(fps := output.edit.fps) != fps:
        raise VsumError(f"{output.title}.xml: Final Cut 7 XML has no frame rate of {float(fps):g}; use .otio")
    output.write_text(xml_document(node("xmeml", _Sequence(timeline_of(output)).element(), version=4)))


class _Sequence:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._file_ids: dict[Media, str] = {}
        heard = [clip for clip in timeline.clips if clip.volume]
        self._tracks: dict[Place, list[Item]] = {("video", 1): timeline.clips}
        # A track holds one channel, so each kind of sound takes a pair.
        for items in filter(None, [heard, [timeline.song] if timeline.song else []]):
            self._tracks["audio", len(self._tracks)] = items
            self._tracks["audio", len(self._tracks)] = [item for item in items if item.media.channels > 1]
        self._links: dict[int, list[tuple[Place, int]]] = {}
        for place, items in self._tracks.items():
            for number, item in enumerate(items, 1):
                self._links.setdefault(id(item), []).append((place, number))

    def element(self) -> Element:
        timeline = self._timeline
        picture, *sound = (self._track(place) for place in self._tracks)
        outputs = (
            node(
                "group",
                leaves(index=channel, numchannels=1, downmix=0),
                node("channel", leaves(index=channel)),
            )
            for channel in (1, 2)
        )
        return node(
            "sequence",
            leaves(name=timeline.name, duration=timeline.frames),
            _rate(timeline.clock),
            _timecode(timeline.clock, 0),
            node(
                "media",
                node("video", node("format", _picture_format(timeline.clock, timeline.size)), picture),
                node(
                    "audio",
                    leaves(numOutputChannels=2),
                    node("format", _sound_format(48000)),
                    node("outputs", outputs),
                    sound,
                ),
            ),
            (node("marker", leaves(name=m.name, comment="", in_=m.frame, out=-1)) for m in timeline.markers),
            id="sequence-1",
            explodedTracks="true",
        )

    def _track(self, place: Place) -> Element:
        items = [self._clipitem(item, place, number) for number, item in enumerate(self._tracks[place], 1)]
        if place[0] == "video":
            return node("track", items)
        return node(
            "track",
            items,
            leaves(outputchannelindex=_channel(place)),
            currentExplodedTrackIndex=_channel(place) - 1,
            totalExplodedTrackCount=2,
            premiereTrackType="Stereo",
        )

    def _clipitem(self, item: Item, place: Place, number: int) -> Element:
        timeline, media = self._timeline, item.media
        # Premiere and Resolve count these at the sequence's rate, whatever the file's.
        first = round(item.source_start * timeline.fps)
        length = max(round(media.frames / media.clock.rate * timeline.fps), first + item.frames)
        details: Child
        if place[0] == "video":
            details = [_fit(media, timeline.size), node("comments", leaves(mastercomment1=item.note))]
        else:
            source = node("sourcetrack", leaves(mediatype="audio", trackindex=_channel(place)))
            details = [source, _levels(item, first, timeline.fps)]
        return node(
            "clipitem",
            leaves(name=media.name, enabled="TRUE", duration=length),
            _rate(timeline.clock),
            leaves(start=item.start, end=item.end, in_=first, out=first + item.frames),
            self._file(media),
            details,
            (_link(*other) for other in self._links[id(item)] if len(self._links[id(item)]) > 1),
            id=_clip_id(place, number),
            premiereChannelType=None if place[0] == "video" else "stereo" if media.channels > 1 else "mono",
        )

    def _file(self, media: Media) -> Element:
        """A file is described where it first appears, and after that only named."""
        if media in self._file_ids:
            return node("file", id=self._file_ids[media])
        self._file_ids[media] = f"file-{len(self._file_ids) + 1}"
        url = media.path.as_uri().replace("file:///", "file://localhost/", 1)
        picture = node("video", _picture_format(media.clock, media.size)) if media.size else None
        sound = node("audio", _sound_format(media.sample_rate), leaves(channelcount=media.channels))
        return node(
            "file",
            leaves(name=media.name, pathurl=url),
            _rate(media.clock),
            leaves(duration=media.frames),
            _timecode(media.clock, media.first_frame),
            node("media", picture, sound if media.channels else None),
            id=self._file_ids[media],
        )


def _channel(place: Place) -> int:
    return 2 - place[1] % 2


def _clip_id(place: Place, number: int) -> str:
    return f"clipitem-{place[0]}{place[1]}-{number}"


def _link(place: Place, number: int) -> Element:
    kind, track = place
    link = leaves(linkclipref=_clip_id(place, number), mediatype=kind, trackindex=track, clipindex=number)
    return node("link", link, leaves(groupindex=1) if kind == "audio" else None)


def _rate(clock: Clock) -> Element:
    return node("rate", leaves(timebase=clock.base, ntsc="FALSE" if clock.rate == clock.base else "TRUE"))


def _timecode(clock: Clock, frame: int) -> Element:
    return node(
        "timecode", _rate(clock), leaves(string=clock.label(frame), frame=frame, displayformat=clock.mode)
    )


def _picture_format(clock: Clock, size: Size) -> Element:
    shape = leaves(width=size[0], height=size[1], anamorphic="FALSE", pixelaspectratio="square")
    return node("samplecharacteristics", _rate(clock), shape, leaves(fielddominance="none"))


def _sound_format(sample_rate: int) -> Element:
    return node("samplecharacteristics", leaves(depth=16, samplerate=sample_rate))


def _fit(media: Media, size: Size) -> Element | None:
    """Premiere shows a picture pixel for pixel unless it is told to scale it."""
    assert media.size
    if media.size == size:
        return None
    percent = 100 * min(size[0] / media.size[0], size[1] / media.size[1])
    scale = leaves(parameterid="scale", name="Scale", valuemin=0, valuemax=1000, value=f"{percent:.6g}")
    return _effect("Basic Motion", "basic", "motion", "video", scale)


def _levels(item: Item, first: int, fps: Fraction) -> Element | None:
    if all(gain == 1 for _, gain in item.volume):
        return None
    gains = {first + round(time * fps): gain for time, gain in item.volume}
    level = leaves(parameterid="level", name="Level", valuemin=0, valuemax=3.98109)
    keys = [node("keyframe", leaves(when=frame, value=f"{gain:.5g}")) for frame, gain in gains.items()]
    return _effect("Audio Levels", "audiolevels", "audiolevels", "audio", level + keys)


def _effect(name: str, effect_id: str, category: str, kind: str, parameter: Child) -> Element:
    about = leaves(
        name=name, effectid=effect_id, effectcategory=category, effecttype=category, mediatype=kind
    )
    return node("filter", node("effect", about, node("parameter", parameter)))
