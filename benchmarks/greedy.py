"""The paper's greedy beat-look-ahead search, on the same grid and constraints as the exact solver."""

import numpy as np

from vsum_core.summary.solver import FORBIDDEN, OUT_OF_ORDER, Choice, Problem

_LOOK_AHEAD_BEATS = 4
_LONGEST_JUMP = 1 / 5  # of the footage


def total_reward(problem: Problem, path: list[Choice]) -> float:
    """A path's reward, added up from the definitions and without the solver."""
    total, end_before, shown = 0.0, None, []
    for choice in path:
        end = choice.slot + int(problem.slots[choice.last] - problem.slots[choice.first])
        if end >= len(problem.entry) or choice.last - choice.first > problem.clips.shape[1]:
            return FORBIDDEN
        total += float(_clip_rewards(problem, choice.first, choice.last, choice.slot, choice.slot + 1)[0])
        if end_before is not None:
            total += float(_jump_rewards(problem, end_before, choice.slot, choice.slot + 1)[0])
        total += OUT_OF_ORDER * (choice.slot < problem.anchors.get(choice.first, (0, 0))[1])
        total += OUT_OF_ORDER * (end > problem.anchors.get(choice.last, (end, 0))[0])
        end_before = end
        shown.append((choice.slot, end))
    is_met = all(any(a <= start and b >= end for a, b in shown) for start, end in problem.required)
    return total if is_met else FORBIDDEN


def greedy_search(problem: Problem) -> list[Choice]:
    """Add the clip that earns most by the slot over its next few beats, and never look back.

    Unlike the paper's, it leaves footage for the rest of the song, or it would seldom finish.
    """
    slots, size = problem.slots, len(problem.entry)
    path: list[Choice] = []
    cut, end = 0, 0
    while cut < len(slots) - 1:
        options = []
        lengths = [n for n in range(1, problem.clips.shape[1] + 1) if cut + n < len(slots)]
        allowed = [cut + n for n in lengths if problem.clips[cut + n, n - 1] > FORBIDDEN]
        stop = max(end + 1, min(end + round(_LONGEST_JUMP * size), size - 3 * int(slots[-1] - slots[cut])))
        for reach in (stop, size):  # further, only if nothing near will do
            for last in allowed[:_LOOK_AHEAD_BEATS]:
                count = int(slots[last] - slots[cut])
                if (limit := min(reach, size - count)) > end:
                    rewards = _clip_rewards(problem, cut, last, end, limit)
                    rewards += _jump_rewards(problem, end, end, limit) if path else 0
                    best = int(rewards.argmax() if reach == stop else (rewards > FORBIDDEN).argmax())
                    if rewards[best] > FORBIDDEN:
                        options.append((rewards[best] / max(count, 1), last, end + best, count))
            if options:
                break
        if not options:
            return path
        _, last, slot, count = max(options)
        path.append(Choice(cut, last, slot))
        cut, end = last, slot + count
    return path


def _clip_rewards(problem: Problem, first: int, last: int, start: int, stop: int) -> np.ndarray:
    along = problem.slots - problem.slots[first]
    rewards = problem.entry[start:stop].astype(float) + problem.exit[start + along[last] : stop + along[last]]
    for cut in range(first, last):
        rewards += problem.passage(cut, start + along[cut], stop + along[cut])
    return rewards + problem.clips[last, last - first - 1]


def _jump_rewards(problem: Problem, end_before: int, start: int, stop: int) -> np.ndarray:
    options = [
        np.where(latest[start:stop] >= end_before, reward, FORBIDDEN) for latest, reward in problem.jumps
    ]
    return np.max(options, axis=0)
