from dataclasses import replace

import numpy as np
import pytest

from benchmarks.greedy import greedy_search, total_reward
from vsum_core.summary.solver import FORBIDDEN, Choice, Problem, solve


def random_problem(seed, *, cuts=5, size=16, constrained=True):
    rng = np.random.default_rng(seed)

    def rewards(*shape, holes):
        return np.where(rng.random(shape) < holes, FORBIDDEN, rng.normal(size=shape)).astype(np.float32)

    passages = rewards(cuts - 1, size, holes=0.08)
    start = int(rng.integers(size - 3))
    return Problem(
        slots=np.r_[0, np.cumsum(rng.integers(1, 3, cuts - 1))],
        endings=np.r_[rng.random(cuts - 1) < 0.5, True],
        passage=lambda cut, first, stop: passages[cut, first:stop],
        clips=rewards(cuts, 3, holes=0.15),
        entry=rewards(size, holes=0.08),
        exit=rewards(size, holes=0.08),
        jumps=[
            (np.arange(size) - rng.integers(1, 3, size), -1.0),
            (np.arange(size) - rng.integers(3, 6, size), 0.0),
        ],
        required=[(start, start + int(rng.integers(-2, 4)))] if constrained and seed % 2 else [],
        anchors={int(rng.integers(cuts)): tuple(rng.integers(size, size=2))}
        if constrained and seed % 3 == 0
        else {},
    )


def every_path(problem, cut=0, earliest=0):
    for last in range(cut + 1, len(problem.slots)):
        count = problem.slots[last] - problem.slots[cut]
        for slot in range(earliest, len(problem.entry) - count):
            choice = Choice(cut, last, slot)
            if problem.endings[last]:
                yield [choice]
            yield from ([choice, *rest] for rest in every_path(problem, last, slot + count + 1))


@pytest.mark.parametrize("seed", range(120))
def test_the_solver_matches_brute_force(seed):
    problem = random_problem(seed, size=8 + seed % 8)
    scored = [(path[-1].last, total_reward(problem, path)) for path in every_path(problem)]
    best = max((item for item in scored if item[1] > FORBIDDEN), default=None)
    path = solve(problem)
    if best is None:
        assert path == []
    else:
        assert (path[-1].last, total_reward(problem, path)) == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_the_solver_never_scores_below_the_papers_greedy_search(seed):
    problem = random_problem(seed, cuts=14, size=400, constrained=False)
    exact, greedy = solve(problem), greedy_search(problem)
    assert (exact[-1].last, total_reward(problem, exact) + 1e-3) >= (
        greedy[-1].last,
        total_reward(problem, greedy),
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_band_that_holds_the_best_path_finds_it(seed):
    problem = random_problem(seed, cuts=12, size=300, constrained=False)
    best = solve(problem)
    band = np.column_stack([np.full(12, 300), np.zeros(12, int)])
    for choice in best:
        offset, cuts = choice.slot - problem.slots[choice.first], slice(choice.first, choice.last + 1)
        band[cuts, 0] = np.minimum(band[cuts, 0], max(offset - 3, 0))
        band[choice.first :, 1] = offset + 3
    assert total_reward(problem, solve(replace(problem, band=band))) == pytest.approx(
        total_reward(problem, best), abs=1e-3
    )
