"""Where a cut may hide between two samples, judged without decoding anything."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vsum_core.footage.scan import Interval, Samples, Scan, merged

_ANOTHER_SCENE = 0.5  # in cosine distance between embeddings
_ANOTHER_COLOUR = 18  # in 8-bit levels
_UNCHANGED = 0.07  # in thumbnail distance
_PACKETS_AROUND = 12  # on each side
_BLOCK = 4096
_ALL_INTRA = 0.9  # the share of keyframes
_RUN_UP_SECONDS, _RUN_OUT_SECONDS = 0.3, 0.2
_PULSE_SECONDS = 1.4


def suspect_gaps(scan: Scan) -> list[Interval]:
    """The stretches, not yet seen, between two samples that differ or where packets hint at a cut."""
    gaps = scan.gaps()
    is_suspect = np.zeros(len(gaps), bool)
    by_embedding, by_thumbnail, by_colour = _distances(scan.samples)
    hints = packet_jumps(scan)
    # Before the first sample and after the last, nothing says that the picture stays the same.
    has_changed = np.r_[True, by_thumbnail > _UNCHANGED, True]
    hints = hints[has_changed[np.searchsorted(scan.samples.times, hints - 1e-3)]]
    differs = by_embedding > np.minimum(_limit(by_embedding, 0.06, 0.3), _ANOTHER_SCENE)
    differs |= by_thumbnail > _limit(by_thumbnail, 0.15, 0.5)
    differs |= by_colour > _limit(by_colour, _ANOTHER_COLOUR, 40)
    # Where every sample differs from the last, none stands out, and one hint may come with several cuts.
    has_hint = np.diff(np.searchsorted(hints, scan.samples.times + 1e-3)) > 0
    differs |= has_hint & (by_colour > _ANOTHER_COLOUR)
    changes = scan.samples.times[1:][differs]
    is_suspect[np.searchsorted(gaps[:-1, 1], changes[changes > scan.start + 1e-3] - 1e-3)] = True
    hints = hints[hints > scan.start + 1e-3]
    hints = hints[~is_suspect[np.searchsorted(gaps[:-1, 1], hints - 1e-3)]]
    stretches = np.array(sorted([*gaps[is_suspect].tolist(), *map(list, _up_to(scan, hints))])).reshape(-1, 2)
    return scan.unseen(stretches)


def _up_to(scan: Scan, hints: np.ndarray) -> tuple[Interval, ...]:
    """A frame is coded from others since the last keyframe, so the cut that made it large lies there."""
    keys = np.r_[scan.start, scan.frame_times[scan.is_keyframe]].clip(min=scan.start)
    run_up = _RUN_UP_SECONDS if scan.is_keyframe.mean() > _ALL_INTRA else 1e-3
    starts = keys[(np.searchsorted(keys, hints - run_up) - 1).clip(min=0)]
    ends = np.minimum(hints + _RUN_OUT_SECONDS, scan.end)
    return merged(list(zip(starts.tolist(), ends.tolist(), strict=True)))


def packet_jumps(scan: Scan) -> np.ndarray:
    """The times of frames that cost the encoder far more than their neighbours, and of untimely keyframes."""
    times, sizes, is_key = scan.frame_times, scan.packet_sizes.astype(np.float32), scan.is_keyframe
    if is_key.mean() > _ALL_INTRA:  # each frame is coded alone, so its size steps when its content does
        steps = np.abs(np.diff(np.log(sizes + 1)))
        rows, around = _peaks(steps)
        return times[1:][rows[steps[rows] > 2 * np.sort(around)[:, -3] + 0.01]]
    predicted, keys = np.flatnonzero(~is_key), np.flatnonzero(is_key)
    rows, around = _peaks(sizes[predicted])
    rows = predicted[rows]
    # Where noise takes most of a steady bit rate, a cut adds only a few hundredths to its frame.
    lower, level = np.sort(around)[:, [-6, -3]].T
    jumps = sizes[rows] > np.minimum(1.05 * level + 5 * (level - lower), 2 * level)
    if len(keys):
        jumps &= sizes[rows] > 0.06 * sizes[keys[np.searchsorted(keys[1:], rows)]]
    spacing = np.diff(keys)
    untimely = keys[1:][spacing < 0.9 * _usual(spacing)]
    rows = rows[jumps]
    return np.union1d(times[rows][~_is_pulse(times[rows], sizes[rows])], times[untimely])


def _is_pulse(times: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Jumps that recur within moments at much the same size are flicker, or an earlier encoder's rhythm."""
    near = np.arange(len(times))[:, None] + np.arange(9)
    near_times, near_sizes = (np.pad(row, 4, constant_values=-np.inf)[near] for row in (times, sizes))
    alike = (np.abs(near_times - times[:, None]) < _PULSE_SECONDS) & (near_sizes > 0.85 * sizes[:, None])
    return alike.sum(1) > 2


def thumbnail_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between two rows of thumbnails, whatever their exposure. Unrelated pictures give about 1.4."""
    return np.sqrt(np.square(_standardised(first) - _standardised(second)).mean(1))


def _standardised(thumbnails: np.ndarray) -> np.ndarray:
    green = thumbnails[..., 1].reshape(len(thumbnails), -1).astype(np.float32)
    green -= green.mean(1, keepdims=True)
    return green / np.maximum(np.sqrt(np.square(green).mean(1, keepdims=True)), 4)


def _distances(samples: Samples) -> np.ndarray:
    """From each sample to the next: rows by embedding, by thumbnail, and by mean colour in 8-bit levels."""
    parts = [np.empty((3, 0))]
    for first in range(0, len(samples) - 1, _BLOCK):
        block = samples[first : first + _BLOCK + 1]
        directions, thumbnails = block.directions(), block.thumbnails
        colours = (
            np.einsum("nyxc->nc", thumbnails[:, ::3, ::2], dtype=np.float32) / thumbnails[0, ::3, ::2, 0].size
        )
        by_embedding = 1 - np.einsum("ij,ij->i", directions[1:], directions[:-1])
        by_colour = np.abs(np.diff(colours, axis=0)).max(1)
        parts.append(np.array([by_embedding, thumbnail_distance(thumbnails[1:], thumbnails[:-1]), by_colour]))
    return np.hstack(parts)


def _limit(distances: np.ndarray, least: float, most: float) -> np.ndarray:
    """A little over twice the usual distance, but no more than `most` above it."""
    usual = _usual(distances)
    return usual + np.minimum(usual + least, most)


def _usual(values: np.ndarray) -> np.ndarray:
    return np.median(sliding_window_view(np.pad(values, 3, "reflect"), 7), axis=1) if len(values) else values


def _peaks(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row of the highest of every few values, and the values around each."""
    if len(values) < _PACKETS_AROUND:
        return np.empty(0, int), np.empty((0, 2 * _PACKETS_AROUND + 1))
    blocks = np.pad(values, (0, -len(values) % _PACKETS_AROUND)).reshape(-1, _PACKETS_AROUND)
    rows = blocks.argmax(1) + _PACKETS_AROUND * np.arange(len(blocks))
    windows = sliding_window_view(np.pad(values, _PACKETS_AROUND, "reflect"), 2 * _PACKETS_AROUND + 1)
    return rows, windows[rows]
