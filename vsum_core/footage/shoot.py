"""A job's footage, from the user's files and folders to scans in story order."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from vsum_core.analysis.analyst import Analyst, Task
from vsum_core.edit import Skipped, Source
from vsum_core.errors import VsumError
from vsum_core.footage.previews import matching_previews, preview_path
from vsum_core.footage.scan import Interval, Scan
from vsum_core.footage.scanning import look_closer, scan_stretches
from vsum_core.limits import MAX_FOOTAGE_SECONDS
from vsum_core.media.files import Footage, identity, list_footage
from vsum_core.media.info import VideoInfo
from vsum_core.settings import Settings

_SLOWEST_USUAL_RATE = 23
_STANDARD_RATES = [Fraction(rate * 1000, base) for rate in (24, 30, 48, 60) for base in (1000, 1001)]
_STANDARD_RATES += [Fraction(25), Fraction(50)]


@dataclass(frozen=True)
class Reel:
    """The usable stretch of one source."""

    source: int  # into Shoot.sources
    info: VideoInfo  # of the original, even where the scan is of a preview
    scan: Scan


@dataclass(frozen=True)
class Shoot:
    sources: tuple[Source, ...]  # as given
    reels: tuple[Reel, ...]  # in story order
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...]

    @property
    def seconds(self) -> float:
        return sum(reel.scan.end - reel.scan.start for reel in self.reels)

    def usual_rate(self) -> Fraction:
        """The rate of most of the footage, halved or multiplied until it is a usual one."""
        seconds: dict[Fraction, float] = {}
        for reel in self.reels:
            rate = _timeline_rate(reel.info.rate)
            # A time-lapse or webcam has a say only if there is nothing else.
            say = 1.0 if reel.info.rate > _SLOWEST_USUAL_RATE else 1e-6
            seconds[rate] = seconds.get(rate, 0) + say * (reel.scan.end - reel.scan.start)
        return max(seconds, key=seconds.__getitem__)

    def with_scans(self, scans: Sequence[Scan | VsumError]) -> "Shoot":
        """Replace each reel's scan. A reel whose file failed is skipped."""
        outcomes = [(reel.source, reel.info, scan) for reel, scan in zip(self.reels, scans, strict=True)]
        return _with_outcomes(self, outcomes)

    def look_closer(self, stretches: Sequence[Sequence[Interval]], analyst: Analyst) -> "Shoot":
        """Decode every frame of the given stretches of each reel."""
        scans = [reel.scan for reel in self.reels]
        return self.with_scans(look_closer(scans, stretches, analyst))


def scan_footage(footage: Footage, analyst: Analyst, settings: Settings) -> Shoot:
    listing = list_footage(footage)
    sources = tuple(listing.sources)
    infos = describe_videos((source.path for source in sources), analyst)
    failed = [Skipped(path, str(info)) for path, info in infos.items() if isinstance(info, VsumError)]
    readable = {path: info for path, info in infos.items() if isinstance(info, VideoInfo)}
    _check_tracks(sources, readable)
    sources = tuple(_bounded(source, readable.get(source.path)) for source in sources)
    stretches = _distinct_stretches(sources, readable)
    if sum(end - start for _, _, start, end in stretches) > MAX_FOOTAGE_SECONDS:
        raise VsumError(f"more than the limit of {MAX_FOOTAGE_SECONDS // 3600:,} hours of footage in one job")
    if settings.order != "timeline":
        stretches = _in_shooting_order(stretches)
    stand_ins = {} if settings.thorough else _previews(sources, readable, analyst)
    to_scan = [(stand_ins.get(info, info), start, end) for _, info, start, end in stretches]
    scans = scan_stretches(to_scan, analyst, thorough=settings.thorough)
    notices = [*listing.notices, *(info.notice for info in readable.values() if info.notice)]
    outcomes = [(source, info, scan) for (source, info, _, _), scan in zip(stretches, scans, strict=True)]
    return _with_outcomes(Shoot(sources, (), (*listing.skipped, *failed), tuple(notices)), outcomes)


def describe_videos(paths: Iterable[str], analyst: Analyst) -> dict[str, VideoInfo | VsumError]:
    tasks = [Task("vsum_core.footage.inspection:describe", path) for path in dict.fromkeys(paths)]
    return {
        task.path: outcome if isinstance(outcome, VsumError) else _info(task.path, outcome["json"].tobytes())
        for task, outcome in zip(tasks, analyst.run(tasks, "Reading files"), strict=True)
    }


_Stretch = tuple[int, VideoInfo, float, float]


def _info(path: str, described: bytes) -> VideoInfo:
    fields = json.loads(described)
    notice = fields["notice"] and fields["notice"].replace(fields["path"], path)  # the file may have moved
    return VideoInfo(**fields | {"path": path, "rate": Fraction(fields["rate"]), "notice": notice})


def _check_tracks(sources: Sequence[Source], infos: dict[str, VideoInfo]) -> None:
    for source in sources:
        if (info := infos.get(source.path)) and source.track not in (None, info.track):
            raise VsumError(
                f'"{source.key or source.path}" shows video track {source.track} of its file, '
                f"and vsum edits the main one: set its Stream Index to {info.track}"
            )


def _bounded(source: Source, info: VideoInfo | None) -> Source:
    """With the end that its file really has, which a strip can overstate."""
    if info is None:
        return source
    end = info.duration if source.end is None else min(source.end, info.duration)
    return replace(source, start=max(float(source.start), 0.0), end=max(float(end), 0.0))


def _distinct_stretches(sources: Sequence[Source], infos: dict[str, VideoInfo]) -> list[_Stretch]:
    """Each source's stretch, less what an earlier source of the same file already covers."""
    covered: dict[object, list[Interval]] = {}
    stretches = []
    for index, source in enumerate(sources):
        if (info := infos.get(source.path)) and (end := source.end):
            parts, earlier = [(source.start, end)], covered.setdefault(identity(source.path), [])
            for first, last in earlier:
                parts = [
                    part
                    for a, b in parts
                    for part in ((a, min(b, first)), (max(a, last), b))
                    if part[0] < part[1]
                ]
            earlier.append((source.start, end))
            stretches += [(index, info, start, end) for start, end in parts if end - start > 0.01]
    return stretches


def _in_shooting_order(stretches: list[_Stretch]) -> list[_Stretch]:
    """Files that say when they were shot are sorted among themselves. The others keep their places."""
    first_mention = {stretch[1].path: place for place, stretch in reversed(list(enumerate(stretches)))}
    dated = [stretch for stretch in stretches if stretch[1].shot_at is not None]
    in_order = iter(sorted(dated, key=lambda s: (s[1].shot_at, first_mention[s[1].path], s[2])))
    return [stretch if stretch[1].shot_at is None else next(in_order) for stretch in stretches]


def _previews(
    sources: Sequence[Source], infos: dict[str, VideoInfo], analyst: Analyst
) -> dict[VideoInfo, VideoInfo]:
    paths = {infos[s.path]: path for s in sources if s.path in infos and (path := preview_path(s))}
    described = describe_videos(paths.values(), analyst)
    pairs = [
        (info, preview) for info, path in paths.items() if isinstance(preview := described[path], VideoInfo)
    ]
    return matching_previews(pairs, analyst)


def _with_outcomes(shoot: Shoot, outcomes: list[tuple[int, VideoInfo, Scan | VsumError]]) -> Shoot:
    reels = tuple(Reel(source, info, scan) for source, info, scan in outcomes if isinstance(scan, Scan))
    failed = [Skipped(info.path, str(scan)) for _, info, scan in outcomes if isinstance(scan, VsumError)]
    skipped = tuple(dict.fromkeys([*shoot.skipped, *failed]))
    if not reels:
        raise _no_footage(skipped, shoot.sources)
    return replace(shoot, reels=reels, skipped=skipped)


def _no_footage(skipped: Sequence[Skipped], sources: Sequence[Source]) -> VsumError:
    if len(skipped) == 1:
        return VsumError(skipped[0].error)
    if skipped:
        more = f"; and {len(skipped) - 3} more" if len(skipped) > 3 else ""
        return VsumError(
            f"none of the footage can be read: {'; '.join(item.error for item in skipped[:3])}{more}"
        )
    if sources:
        return VsumError(f"{sources[0].path}: the part to use is empty or lies past the end of the file")
    return VsumError("no footage: no video was given or found")


def _timeline_rate(rate: Fraction) -> Fraction:
    rate *= math.ceil(_SLOWEST_USUAL_RATE / rate)
    while rate > 61:
        rate /= 2
    standard = min(_STANDARD_RATES, key=lambda candidate: abs(candidate - rate))
    # Phones give their average rate, which is near the one that was chosen.
    return standard if abs(standard - rate) < rate / 100 else Fraction(round(rate))
