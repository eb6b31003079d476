"""Fitting the interest model on a few frames of each video, averaged over many draws, as in the paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import numpy as np

from training.interest.heads import CLOSE_UP_HEIGHT, Heads
from training.interest.ridge import fit_ridge
from training.interest.tvsum import Video
from vsum_core.footage.interest_features import Features
from vsum_core.footage.interest_model import (
    COMPONENTS,
    PAPER_INPUTS,
    Model,
    in_context,
    inputs,
    quadratic,
    standardised,
)

FOLDS = 5
_FRAMES_PER_VIDEO = 100
_REPEATS = 50
_FREE_COMPONENTS = 8
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Restraint:
    penalty: float
    decay: float  # a minor principal component's weight is held back by its spread to this power
    pairwise_room: float  # how freely a pairwise weight moves, beside a unary one


_RESTRAINTS = [Restraint(*values) for values in product((0.15, 0.5, 1.5), (1, 2), (0.02, 0.1))]
_CONTEXTS = list(product((0.25, 0.5, 1.0), (1.0, 2.0, 4.0)))  # own share, and seconds
_NO_CONTEXT = (1.0, 1e-3)


@dataclass(frozen=True)
class _Example:
    features: Features
    x: np.ndarray
    y: np.ndarray


def folds(items: Sequence[_Item]) -> Iterator[tuple[list[_Item], list[_Item]]]:
    """Items to fit on, and items held out."""
    for fold in range(FOLDS):
        yield [item for index, item in enumerate(items) if index % FOLDS != fold], list(items[fold::FOLDS])


def fit(videos: Sequence[Video], heads: Heads, *, plain: bool = False) -> Model:
    """Hyper-parameters are cross-validated among these videos alone. `plain` gives the paper's own model."""
    close_up = heads.face_weights(CLOSE_UP_HEIGHT)
    basis = np.column_stack([heads.pca.components_[:COMPONENTS].T, close_up[:-1]]).astype(np.float32)
    features = [Features.of([video.scan], basis) for video in videos]
    raw = [inputs(each, close_up[-1]) for each in features]
    centre, spread = np.concatenate(raw).mean(0), np.concatenate(raw).std(0)
    width = PAPER_INPUTS if plain else len(centre)
    examples = [
        _Example(each, standardised(x, centre, spread)[:, :width], video.target)
        for each, x, video in zip(features, raw, videos, strict=True)
    ]
    room = np.ones(width, np.float32)
    room[:COMPONENTS] = np.minimum(spread[:COMPONENTS] / spread[_FREE_COMPONENTS], 1)
    restraint, context = _best_choice(examples, room, [_NO_CONTEXT] if plain else _CONTEXTS)
    rng = np.random.default_rng(0)
    fits = [_fit_once(examples, room, restraint, rng) for _ in range(_REPEATS)]
    unary, pairwise = (np.mean(part, 0) for part in zip(*fits, strict=True))
    return Model(basis, close_up[-1], centre, spread, unary, pairwise, *context)


def _best_choice(
    examples: Sequence[_Example], room: np.ndarray, contexts: Sequence[tuple[float, float]]
) -> tuple[Restraint, tuple[float, float]]:
    agreement = dict.fromkeys(product(_RESTRAINTS, contexts), 0.0)
    for restraint, (known, held_out) in product(_RESTRAINTS, folds(examples)):
        weights = _fit_once(known, room, restraint, np.random.default_rng(0), frames=3 * _FRAMES_PER_VIDEO)
        for example, context in product(held_out, contexts):
            scores = in_context(quadratic(example.x, *weights), example.features, *context)
            agreement[restraint, context] += np.corrcoef(scores, example.y)[0, 1]
    return max(agreement, key=agreement.__getitem__)


def _fit_once(
    examples: Sequence[_Example],
    room: np.ndarray,
    restraint: Restraint,
    rng: np.random.Generator,
    frames: int = _FRAMES_PER_VIDEO,
) -> tuple[np.ndarray, np.ndarray]:
    xs, ys = [], []
    for example in examples:
        seconds = example.features.timeline.seconds
        drawn = rng.choice(len(seconds), frames, p=seconds / seconds.sum())
        xs.append(example.x[drawn])
        ys.append(example.y[drawn])
    room = room**restraint.decay
    pair_room = restraint.pairwise_room * np.outer(room, room)
    return fit_ridge(np.stack(xs), np.stack(ys), restraint.penalty, room, pair_room)
