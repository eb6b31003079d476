"""Scanning footage from coarse to fine. This plans the tasks; workers do the decoding."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from vsum_core.analysis.analyst import Analyst, Outcome, Task
from vsum_core.analysis.cache import Arrays
from vsum_core.errors import VsumError
from vsum_core.footage.scan import Interval, Samples, Scan
from vsum_core.footage.weights import embedding_graph
from vsum_core.media.info import VideoInfo

# The unit of work and of the cache. It is fixed, so that trims and whole files share their results.
CHUNK_SECONDS = 16.0
_MAX_GAP_SECONDS = 3.1  # where keyframes are further apart, the frames between them are decoded
_WORTH_A_TRIAL_SECONDS = 120
_TRIM_MARGIN_SECONDS = _MAX_GAP_SECONDS

Stretch = tuple[VideoInfo, float, float]


def scan_stretches(
    stretches: Sequence[Stretch], analyst: Analyst, *, thorough: bool = False
) -> list[Scan | VsumError]:
    """A scan of each stretch, or the error that names what is wrong with its file."""
    embedding_graph()  # if the weights are missing, say so once and before the work
    stretches = _on_quickest_devices(stretches, analyst)
    plans = [_keyframe_tasks(*stretch) for stretch in stretches]
    outcomes = run_in_groups(plans, analyst, "Scanning")
    scans = [
        chunks if isinstance(chunks, VsumError) else _assembled(*stretch, chunks)
        for stretch, chunks in zip(stretches, outcomes, strict=True)
    ]
    unsampled = [[] if isinstance(scan, VsumError) else _unsampled(scan, thorough) for scan in scans]
    return [_checked(scan) for scan in look_closer(scans, unsampled, analyst)]


def look_closer(
    scans: Sequence[Scan | VsumError], stretches: Sequence[Sequence[Interval]], analyst: Analyst
) -> list[Scan | VsumError]:
    """Decode every frame of the given stretches of each scan, and sample them."""
    plans = [
        []
        if isinstance(scan, VsumError)
        else [look_task(scan.info, *span, _sample_step(scan)) for span in spans]
        for scan, spans in zip(scans, stretches, strict=True)
    ]
    return run_looks(scans, plans, analyst, "Looking closer")


def look_task(info: VideoInfo, start: float, end: float, sample_step: float) -> Task:
    arguments = (round(start, 6), round(end, 6), sample_step)
    return Task("vsum_core.footage.closer_look:look", info, arguments, end - start)


def run_looks(
    scans: Sequence[Scan | VsumError], plans: Sequence[Sequence[Task]], analyst: Analyst, stage: str
) -> list[Scan | VsumError]:
    """Each scan with what its tasks saw, or its first error."""
    results: list[Scan | VsumError] = []
    for scan, looks in zip(scans, run_in_groups(plans, analyst, stage), strict=True):
        if isinstance(scan, Scan):
            scan = looks if isinstance(looks, VsumError) else scan.with_looks(looks)
        results.append(scan)
    return results


def run_in_groups(
    plans: Sequence[Sequence[Task]], analyst: Analyst, stage: str
) -> list[list[Arrays] | VsumError]:
    """Run all tasks together. A group fails with its first error."""
    outcomes = iter(analyst.run([task for plan in plans for task in plan], stage))
    return [_all_or_error(list(islice(outcomes, len(plan)))) for plan in plans]


def chunks_of(info: VideoInfo, start: float, end: float) -> list[Interval]:
    first, last = (
        math.floor(max(start, 0) / CHUNK_SECONDS),
        math.ceil(min(end, info.duration) / CHUNK_SECONDS),
    )
    return [
        (index * CHUNK_SECONDS, min((index + 1) * CHUNK_SECONDS, info.duration))
        for index in range(first, last)
    ]


def _all_or_error(outcomes: list[Outcome]) -> list[Arrays] | VsumError:
    results = [outcome for outcome in outcomes if not isinstance(outcome, VsumError)]
    return next((outcome for outcome in outcomes if isinstance(outcome, VsumError)), results)


def _on_quickest_devices(stretches: Sequence[Stretch], analyst: Analyst) -> Sequence[Stretch]:
    """Try the hardware once for each kind of video of which there is enough to repay the trial."""
    kinds: dict[tuple[str, int, int, str | None], list[Stretch]] = {}
    for stretch in stretches:
        info = stretch[0]
        if info.is_large and analyst.is_local:
            kinds.setdefault((info.codec, info.width, info.height, info.hdr), []).append(stretch)
    groups = [
        group
        for group in kinds.values()
        if sum(end - start for _, start, end in group) > _WORTH_A_TRIAL_SECONDS
    ]
    trials = analyst.run(
        [Task("vsum_core.media.hardware:quickest_device", group[0][0]) for group in groups], "Reading files"
    )
    devices = {
        info: str(trial["device"])
        for group, trial in zip(groups, trials, strict=True)
        if not isinstance(trial, VsumError)
        for info, _, _ in group
    }
    return [(replace(info, device=devices.get(info, "")), start, end) for info, start, end in stretches]


def _keyframe_tasks(info: VideoInfo, start: float, end: float) -> list[Task]:
    # The margin gives a trim's first and last gap a sample on both sides.
    chunks = chunks_of(info, start - _TRIM_MARGIN_SECONDS, end + _TRIM_MARGIN_SECONDS)
    return [
        Task("vsum_core.footage.quick_scan:scan_keyframes", info, chunk, chunk[1] - chunk[0])
        for chunk in chunks
    ]


def _sample_step(scan: Scan) -> float:
    return 1.0 if scan.info.is_large else 0.5


def _assembled(info: VideoInfo, start: float, end: float, chunks: list[Arrays]) -> Scan | VsumError:
    table = {
        name: np.concatenate([chunk[name] for chunk in chunks])
        for name in ("frame_times", "packet_sizes", "is_keyframe")
    }
    first = max(0, int(np.searchsorted(table["frame_times"], start + 1e-3)) - 1)
    rows = slice(first, int(np.searchsorted(table["frame_times"], end - 1e-3)))
    table = {name: column[rows] for name, column in table.items()}
    if not len(table["frame_times"]):
        return VsumError(f"{info.path}: no frame lies between {start:.2f} s and {end:.2f} s")
    samples = Samples.joined(chunks)
    before, after = np.searchsorted(samples.times, [start + 1e-3, end - 1e-3])
    unknown = np.full(len(table["frame_times"]), np.nan, np.float32)
    near = samples[max(0, before - 1) : after + 1]
    return Scan(info, start, end, samples=near, change=unknown, brightness=unknown, **table)  # type: ignore[arg-type]


def _unsampled(scan: Scan, thorough: bool) -> list[Interval]:
    """Stretches to decode whole, each starting on a keyframe where there is one."""
    gaps = scan.gaps()
    if thorough:
        edges = gaps[np.unique(gaps[:, 0] // 10, return_index=True)[1], 0]
        return list(pairwise([*edges.tolist(), scan.end]))
    times = np.r_[-np.inf, scan.samples.times, min(scan.info.duration, scan.end + 2 * _MAX_GAP_SECONDS)]
    times[0] = max(0.0, scan.start - 2 * _MAX_GAP_SECONDS)
    following = np.searchsorted(times, gaps.mean(1)).clip(1, len(times) - 1)
    is_long = (times[following] - times[following - 1] > _MAX_GAP_SECONDS) | (len(scan.samples) < 2)
    return [(start, end) for start, end in gaps[is_long].tolist()]


def _checked(scan: Scan | VsumError) -> Scan | VsumError:
    if isinstance(scan, Scan) and not len(scan.samples):
        return VsumError(f"{scan.info.path}: none of its frames can be decoded")
    return scan
