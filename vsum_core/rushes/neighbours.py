"""Which earlier shots each shot is worth comparing with. Their number does not grow with the shoot."""

import numpy as np

_RECENT = 24
_TABLES, _BITS, _BESIDE = 20, 16, 4
_ALIKE = 0.62  # in cosine similarity
_NEAREST, _LIKEST = 3, 3


def earlier_look_alikes(looks: np.ndarray) -> list[list[int]]:
    """For each row of unit vectors, a few earlier rows that are like it, the likest first."""
    later, earlier = np.divmod(_pairs_to_try(looks), len(looks))
    likeness = np.empty(len(later), np.float32)
    for first in range(0, len(later), 2048):
        part = slice(first, first + 2048)
        likeness[part] = np.einsum("ij,ij->i", looks[later[part]], looks[earlier[part]])
    alike = likeness > _ALIKE
    later, earlier, likeness = later[alike], earlier[alike], likeness[alike]
    chosen = []
    for rows in np.split(np.arange(len(later)), np.searchsorted(later, np.arange(1, len(looks)))):
        by_likeness = rows[np.argsort(-likeness[rows], kind="stable")]
        wanted = np.isin(by_likeness, [*by_likeness[:_LIKEST], *rows[-_NEAREST:]])
        chosen.append(earlier[by_likeness[wanted]].tolist())
    return chosen


def _pairs_to_try(looks: np.ndarray) -> np.ndarray:
    """Shots that are near in the shoot, or near when sorted by the sides of random planes that they lie on.

    Each pair is `later * len(looks) + earlier`, and they are sorted.
    """
    count = len(looks)
    planes = np.random.default_rng(0).standard_normal((looks.shape[1], _TABLES * _BITS), np.float32)
    codes = (looks @ planes > 0).reshape(count, _TABLES, _BITS) @ (1 << np.arange(_BITS))
    orders = [(np.arange(count), _RECENT), *((np.argsort(code, kind="stable"), _BESIDE) for code in codes.T)]
    ends = np.hstack(
        [[order[step:], order[:-step]] for order, reach in orders for step in range(1, reach + 1)]
    )
    return np.unique(ends.max(0) * count + ends.min(0))
